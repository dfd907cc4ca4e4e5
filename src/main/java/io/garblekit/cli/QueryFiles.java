package io.garblekit.cli;

import io.garblekit.config.TypedText;
import io.garblekit.csv.QueryResults;
import io.garblekit.program.RunSummary;
import io.garblekit.program.Terminal;
import io.garblekit.sql.Query;
import io.garblekit.sql.QueryResult;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's tables and the place for its result, checked before any peer is contacted. */
final class QueryFiles {
    final Query query;
    final TableFlags.GivenTables tables;

    private final List<String> parties;
    private final Optional<Path> resultFile;
    private final boolean asJson;
    private final Terminal terminal;

    /** The parties are those that this process plays. */
    QueryFiles(
            Query query,
            List<String> parties,
            TableFlags tableFlags,
            ResultFlags flags,
            ValueOptions values,
            Terminal terminal) {
        values.requireNoneForQuery();
        this.query = query;
        this.parties = parties;
        this.resultFile = flags.outputFile();
        this.asJson = values.json();
        this.terminal = terminal;
        resultFile.ifPresent(QueryResults::requireNew);
        this.tables = tableFlags.read(query, parties, flags.totalsAreData(), terminal);
    }

    /** Writes the result, and returns what the JSON report must hold of it, since that takes standard output. */
    Map<String, Object> write(List<List<@Nullable Object>> rows) {
        if (resultFile.isPresent()) {
            QueryResults.write(resultFile.get(), QueryResults.toCsv(query.columns(), rows), tables.areFromExcel());
        } else if (asJson) {
            List<?> cells = rows.stream()
                    .map(row -> row.stream()
                            .<@Nullable String>map(value -> value == null ? null : TypedText.format(value))
                            .toList())
                    .toList();
            return Map.of("result", new TreeMap<>(Map.of("columns", query.columns(), "rows", cells)));
        } else {
            terminal.out().print(QueryResults.toCsv(query.columns(), rows));
            terminal.out().flush();
        }
        return Map.of();
    }

    /** Takes the result of each party that this process has played. */
    void report(List<QueryResult> results) {
        Map<String, Object> more = IntStream.range(0, parties.size())
                .filter(index -> query.recipients().contains(parties.get(index)))
                .boxed()
                .findFirst()
                .map(index -> write(results.get(index).rows()))
                .orElse(Map.of());
        if (Collections.disjoint(parties, query.recipients()) && resultFile.isPresent()) {
            terminal.err()
                    .println(resultFile.get() + " is not written, since the result goes to "
                            + String.join(" and ", query.recipients()));
        }
        new RunSummary(IntStream.range(0, parties.size())
                        .mapToObj(index -> RunSummary.Result.withoutOutputs(
                                parties.get(index), results.get(index).report()))
                        .toList())
                .printReport(terminal, asJson, more);
    }
}
