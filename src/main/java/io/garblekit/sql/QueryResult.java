package io.garblekit.sql;

import io.garblekit.Report;
import io.garblekit.annotation.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one party has from a run of a query. {@link #toString} never shows a value.
 *
 * @param rows empty at a party that does not get the result. Exact numbers are {@code BigDecimal}, and NULL is null.
 */
public record QueryResult(List<String> columns, List<List<@Nullable Object>> rows, Report report) {
    @Internal
    public QueryResult {}

    @Override
    public String toString() {
        return "QueryResult" + columns;
    }
}
