package io.garblekit.sql;

import io.garblekit.sql.plan.Kind;
import io.garblekit.sql.plan.RowChecks;
import io.garblekit.sql.plan.Scan;
import io.garblekit.sql.plan.TableDefinition;
import io.garblekit.table.TableCircuit;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one of a party's tables, checked against its declaration. {@link Query#rows} makes them. It never prints a value. */
public final class TableRows {
    private final Scan scan;
    private final List<List<@Nullable Object>> rows;

    TableRows(Scan scan, List<? extends List<?>> given, RowChecks.Places places) {
        this.scan = scan;
        this.rows = new RowChecks(scan, places).checked(given);
    }

    static TableRows of(Scan scan, List<? extends List<?>> given) {
        return new TableRows(scan, given, new RowChecks.Places() {
            @Override
            public String row(int row) {
                return scan.table().name() + ", row " + (row + 1);
            }

            @Override
            public String cell(int row, int column) {
                return row(row) + ", column "
                        + scan.table().columns().get(column).name();
            }
        });
    }

    static TableRows of(Scan scan, ResultSet source) throws SQLException {
        List<TableDefinition.Column> columns = scan.table().columns();
        int[] places = new int[columns.size()];
        for (int column = 0; column < places.length; column++) {
            places[column] = source.findColumn(columns.get(column).name());
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        while (rows.size() <= TableCircuit.MAX_ROWS && source.next()) {
            List<@Nullable Object> row = new ArrayList<>();
            for (int place : places) {
                row.add(valueOf(source, place, columns.get(row.size()).id().kind()));
            }
            rows.add(row);
        }
        return of(scan, rows);
    }

    public String table() {
        return scan.table().name();
    }

    public int size() {
        return rows.size();
    }

    @Override
    public String toString() {
        return "TableRows[" + table() + "]";
    }

    Scan scan() {
        return scan;
    }

    List<List<@Nullable Object>> values() {
        return rows;
    }

    /** Dates are asked for as local ones, so that this JVM's time zone cannot move them. */
    private static @Nullable Object valueOf(ResultSet source, int place, Kind kind) throws SQLException {
        Object value = switch (kind) {
            case DATE -> source.getObject(place, LocalDate.class);
            case TIMESTAMP -> source.getObject(place, LocalDateTime.class);
            case NUMBER -> source.getBigDecimal(place);
            case DOUBLE -> source.getDouble(place);
            case TEXT -> source.getString(place);
            case BOOLEAN, NULL -> source.getBoolean(place);
        };
        return source.wasNull() ? null : value;
    }
}
