package io.garblekit.cli;

import io.garblekit.csv.RowOrder;
import io.garblekit.engine.handshake.RowClaim;
import io.garblekit.security.InvalidInputException;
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

    @Option(
            names = "--pair-by",
            paramLabel = "COLUMN|order",
            description = "Pairs the parties' rows by the ids in this column, or by their order without a test of it.")
    @Nullable
    String pairBy;

    @Option(
            names = "--totals",
            paramLabel = "refuse|data",
            description = "What a row is that looks like one of totals (refuse).")
    private String totals = "refuse";

    @Option(names = "--resume", description = "Goes on with an interrupted run. Every party needs it.")
    private boolean resume;

    @Option(
            names = "--resume-from",
            paramLabel = "ROW",
            description = "Resumes after so many finished rows, for a party that has no record of the run.")
    @Nullable
    Long resumeFrom;

    boolean resumes() {
        return resume || resumeFrom != null;
    }

    boolean totalsAreData() {
        return switch (totals) {
            case "data" -> true;
            case "refuse" -> false;
            default -> throw new InvalidInputException("--totals is refuse or data");
        };
    }

    RowClaim.Pairing pairing() {
        if (inputs == null) {
            return RowClaim.Pairing.NO_FILE;
        } else if (pairBy == null) {
            return RowClaim.Pairing.BY_TESTED_ORDER;
        }
        return pairBy.equals(RowOrder.BY_ORDER) ? RowClaim.Pairing.BY_ORDER : RowClaim.Pairing.BY_COLUMN;
    }

    /** Returns the column of ids, if the rows are paired by one. */
    Optional<String> idColumn() {
        return Optional.ofNullable(pairBy).filter(column -> pairing() == RowClaim.Pairing.BY_COLUMN);
    }

    boolean streams() {
        return inputs != null || outputs != null || batch != null;
    }

    Optional<Path> outputFile() {
        return Optional.ofNullable(outputs).filter(file -> !file.toString().equals("-"));
    }
}
