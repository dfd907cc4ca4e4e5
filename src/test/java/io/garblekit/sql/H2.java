package io.garblekit.sql;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.h2.api.ErrorCode;

/** The same query in an ordinary database. */
final class H2 {
    private H2() {}

    static Connection open() throws SQLException {
        Connection database = DriverManager.getConnection("jdbc:h2:mem:;MODE=PostgreSQL;DEFAULT_NULL_ORDERING=LAST");
        database.createStatement().execute("CREATE SCHEMA alice; CREATE SCHEMA bob; SET SCHEMA_SEARCH_PATH alice, bob");
        return database;
    }

    /** H2's integers overflow and divide without a fraction, so it gets decimals in their place. */
    static List<List<Object>> run(String tables, Map<String, List<List<Object>>> rows, String select)
            throws SQLException {
        try (Connection database = open()) {
            database.createStatement().execute(tables.replaceAll("\\b(TINY|SMALL|BIG)?INT\\b", "DECIMAL(19,0)"));
            for (Map.Entry<String, List<List<Object>>> table : rows.entrySet()) {
                for (List<Object> row : table.getValue()) {
                    PreparedStatement insert = database.prepareStatement(
                            "INSERT INTO " + table.getKey() + " VALUES (?" + ", ?".repeat(row.size() - 1) + ")");
                    for (int column = 0; column < row.size(); column++) {
                        insert.setObject(column + 1, row.get(column));
                    }
                    insert.execute();
                }
            }
            ResultSet found = query(database, select);
            List<List<Object>> result = new ArrayList<>();
            while (found.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
                    row.add(
                            found.getMetaData().getColumnType(column) == java.sql.Types.DATE
                                    ? found.getObject(column, LocalDate.class)
                                    : found.getObject(column));
                }
                result.add(row);
            }
            return result;
        }
    }

    /** H2 folds some expressions to a bare NULL, and then refuses to add those up. */
    private static ResultSet query(Connection database, String select) throws SQLException {
        try {
            return database.createStatement().executeQuery(select);
        } catch (SQLException e) {
            assumeTrue(e.getErrorCode() != ErrorCode.SUM_OR_AVG_ON_WRONG_DATATYPE_1);
            throw e;
        }
    }

    /** Decimals must be equal, unless they have the six or more places of a quotient, or H2 has computed with doubles. */
    static boolean isSame(List<Object> ours, List<Object> theirs) {
        return IntStream.range(0, ours.size()).allMatch(column -> {
            if (!(ours.get(column) instanceof Number own && theirs.get(column) instanceof Number other)) {
                return Objects.equals(ours.get(column), theirs.get(column));
            }
            BigDecimal exact = new BigDecimal(own.toString());
            BigDecimal allowed = own instanceof BigDecimal && exact.scale() >= 6 ? exact.ulp() : BigDecimal.ZERO;
            if (other instanceof Double && own instanceof BigDecimal) {
                allowed = allowed.add(exact.abs().movePointLeft(9));
            }
            return exact.subtract(new BigDecimal(other.toString())).abs().compareTo(allowed) <= 0;
        });
    }
}
