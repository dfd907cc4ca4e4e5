package io.garblekit.sql;

import io.garblekit.PartyOptions;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.config.TypedText;
import io.garblekit.program.AllParties;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a query between all its parties, in this JVM. */
final class Queries {
    private Queries() {}

    static TableRows[] tablesOf(Query query, Map<String, List<List<Object>>> rows) {
        return query.tables().stream()
                .map(table -> query.rows(table.name(), rows.get(table.name())))
                .toArray(TableRows[]::new);
    }

    static TableRows[] ownOf(Query query, String party, Map<String, List<List<Object>>> rows) {
        return Stream.of(tablesOf(query, rows))
                .filter(table -> query.table(table.table()).owner().equals(party))
                .toArray(TableRows[]::new);
    }

    static List<QueryResult> run(Query query, Map<String, List<List<Object>>> rows, IntFunction<PartyOptions> options) {
        try (Network network = new InMemoryNetwork()) {
            return AllParties.run(
                    query.parties().size(),
                    role -> query.run(
                            query.parties().get(role),
                            network,
                            options.apply(role),
                            ownOf(query, query.parties().get(role), rows)));
        }
    }

    /** Returns the rows with their numbers as text, which is short to write down. */
    static List<String> text(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(TypedText::format).collect(Collectors.joining(" ")))
                .toList();
    }
}
