package io.garblekit.table;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.util.Optional;

/**
 * One figure for each group of rows, under a new column's name. As in SQL, nulls are left out, and all but the counts are
 * null where no value is left.
 *
 * @param column it is empty where rows are counted
 */
public record Aggregate(String name, Kind kind, Optional<String> column, boolean isDistinct) {
    /** Means, variances and deviations of decimals have six more places than the values, or than their squares. */
    public enum Kind {
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX,
        MEDIAN,
        VAR_SAMP,
        VAR_POP,
        STDDEV_SAMP,
        STDDEV_POP
    }

    public Aggregate {
        InvalidInputException.unless(
                column.isPresent() || (kind == Kind.COUNT && !isDistinct), kind + " needs a column");
    }

    public static Aggregate countRows(String name) {
        return new Aggregate(name, Kind.COUNT, Optional.empty(), false);
    }

    public static Aggregate of(String name, Kind kind, String column) {
        return new Aggregate(name, kind, Optional.of(column), false);
    }

    /** Returns the same figure of the different values alone. */
    public Aggregate distinct() {
        return new Aggregate(name, kind, column, true);
    }

    /** Returns whether each group's rows must be sorted by the column. */
    @Internal
    public boolean needsOrder() {
        return isDistinct || kind == Kind.MEDIAN;
    }
}
