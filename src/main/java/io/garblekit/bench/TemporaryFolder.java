package io.garblekit.bench;

import io.garblekit.io.FileErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** A temporary folder for a benchmark, on the disk that java.io.tmpdir names. */
record TemporaryFolder(Path path) implements AutoCloseable {
    static TemporaryFolder create() {
        return FileErrors.OF_INPUT.get(
                "create a folder in",
                Path.of(System.getProperty("java.io.tmpdir")),
                () -> new TemporaryFolder(Files.createTempDirectory("garblekit-bench")));
    }

    @Override
    public void close() {
        FileErrors.OF_INPUT.run("remove", path, () -> PathUtils.deleteDirectory(path));
    }
}
