package io.garblekit.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.circuit.Port;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.csv.TableFile;
import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.Query;
import io.garblekit.sql.TableRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A query's text, the files of its tables, and values of every type. What is taken must also work afterwards. */
final class QueryTargets {
    private static final String TABLES = """
  CREATE TABLE alice.a (k VARCHAR(8) PRIMARY KEY, n DECIMAL(5,2), d DATE, s VARCHAR(4) CHECK (s IN ('x', 'y')));
  CREATE TABLE bob.b (k VARCHAR(8), i TINYINT NOT NULL, t TIMESTAMP, f DOUBLE, b BOOLEAN);
  """;
    private static final Query WHOLE_TABLES =
            Query.parse(TABLES + "SELECT n, d, s, i, t, f, b FROM a JOIN b ON a.k = b.k");
    private static final List<Type<?>> TYPES = List.of(
            Types.decimal(9, 3),
            Types.float32(),
            Types.float64(),
            Types.date(),
            Types.nullable(Types.timestamp()),
            Types.bool(),
            Types.array(Types.nullable(Types.integer(-5, 5)), 2));

    private QueryTargets() {}

    /** Text that declares no table gets two. */
    static boolean query(byte[] input, Path scratch) {
        String text = new String(input, UTF_8);
        Query query;
        try {
            query = Query.parse(text.toUpperCase(Locale.ROOT).contains("CREATE") ? text : TABLES + text);
            query.parties();
        } catch (InvalidInputException refused) {
            return false;
        }
        assertThat(query.evaluate(query.tables().stream()
                        .map(table -> query.rows(table.name(), List.of()))
                        .toArray(TableRows[]::new)))
                .allSatisfy(row -> assertThat(row).hasSameSizeAs(query.columns()));
        return true;
    }

    static boolean table(byte[] input, Path scratch) throws IOException {
        Path file = Files.write(scratch.resolve("table.csv"), input);
        boolean taken = false;
        for (String table : List.of("a", "b")) {
            try {
                taken |= new TableFile(WHOLE_TABLES, table, file, false).rows().size() > 0;
            } catch (InvalidInputException refused) {
                assertThat(refused).hasMessageContaining("table.csv");
            }
        }
        return taken;
    }

    static boolean typedValue(byte[] input, Path scratch) {
        return TextTargets.roundTrips(
                input, TYPES.stream().map(type -> Port.of("value", type)).toList());
    }
}
