package io.garblekit.spark;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;

/** Finds a file that was given to {@code --files}. */
final class DistributedFiles {
    private static final String YARNS_FILES = "spark.yarn.dist.files";

    private DistributedFiles() {}

    static Path locate(String file) {
        Path path = Path.of(file);
        if (path.isAbsolute()) {
            return path;
        }
        // A session may have a folder of its own, which lacks the application's files.
        Path usual = Path.of(SparkFiles.get(file));
        return Stream.concat(
                        Stream.of(usual, Path.of(SparkFiles.getRootDirectory(), file)),
                        placesUnderYarn(file, SparkEnv.get().conf()))
                .filter(Files::exists)
                .findFirst()
                .orElse(usual);
    }

    /** YARN puts the files in each container's working folder. A driver in client mode has no container, but it has the originals. */
    static Stream<Path> placesUnderYarn(String file, SparkConf conf) {
        boolean inContainer = conf.get("spark.submit.deployMode", "client").equals("cluster");
        return Stream.of(conf.get(YARNS_FILES, "").split(",", -1))
                .filter(entry -> !entry.isEmpty())
                .map(URI::create)
                .filter(entry -> file.equals(Objects.requireNonNullElse(
                        entry.getFragment(), entry.getPath().replaceFirst(".*/", ""))))
                .filter(entry -> inContainer
                        || Objects.requireNonNullElse(entry.getScheme(), "file").matches("file|local"))
                .map(entry -> Path.of(inContainer ? file : entry.getPath()).toAbsolutePath());
    }
}
