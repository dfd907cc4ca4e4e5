package io.garblekit.cli;

import io.garblekit.security.InvalidInputException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where rows of results go, and what a row of totals among the inputs is. */
class ResultFlags {
    @Option(
            names = "--outputs",
            paramLabel = "FILE.csv",
            description =
                    "A new file for a query's result, or for the other columns and the outputs (standard output).")
    @Nullable
    Path outputs;

    @Option(
            names = "--totals",
            paramLabel = "refuse|data",
            description = "What a row is that looks like one of totals (refuse).")
    private String totals = "refuse";

    boolean totalsAreData() {
        return switch (totals) {
            case "data" -> true;
            case "refuse" -> false;
            default -> throw new InvalidInputException("--totals is refuse or data");
        };
    }

    Optional<Path> outputFile() {
        return Optional.ofNullable(outputs).filter(file -> !file.toString().equals("-"));
    }
}
