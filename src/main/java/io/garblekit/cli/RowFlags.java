package io.garblekit.cli;

import io.garblekit.csv.RowOrder;
import io.garblekit.engine.handshake.RowClaim;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how many executions there are, and which files their values are in. */
final class RowFlags extends ResultFlags {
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

    void requireNoneForQuery() {
        InvalidInputException.unless(
                executions == null && inputs == null && batch == null && pairBy == null && !resumes(),
                "a query runs once, on the files of --table; it takes no --inputs, --executions, --batch, --pair-by or --resume");
    }
}
