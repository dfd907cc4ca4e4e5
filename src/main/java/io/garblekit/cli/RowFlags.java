package io.garblekit.cli;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how many executions there are, and which files their values are in. */
final class RowFlags {
    @Option(
            names = "--executions",
            paramLabel = "N",
            description = "How many executions of these inputs (1), or the peer's rows.")
    @Nullable
    Integer executions;

    @Option(
            names = "--inputs",
            paramLabel = "FILE.csv",
            description = "A column for each input that is not fixed, and a row for each execution.")
    @Nullable
    Path inputs;

    @Option(
            names = "--outputs",
            paramLabel = "FILE.csv",
            description = "A new file for the other columns and the outputs (standard output).")
    @Nullable
    Path outputs;

    @Option(
            names = "--batch",
            paramLabel = "N",
            description = "The rows that are computed at a time (1024, or fewer of a large circuit).")
    @Nullable
    Integer batch;

    @Option(names = "--resume", description = "Goes on with an interrupted run. Every party needs it.")
    boolean resume;

    boolean streams() {
        return inputs != null || outputs != null || batch != null;
    }

    Optional<Path> outputFile() {
        return Optional.ofNullable(outputs).filter(file -> !file.toString().equals("-"));
    }
}
