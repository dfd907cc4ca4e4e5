package io.garblekit.sql.syntax;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.PartyNames;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Kind;
import io.garblekit.sql.plan.TableDefinition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.create.table.CheckConstraint;
import net.sf.jsqlparser.statement.create.table.ColumnDefinition;
import net.sf.jsqlparser.statement.create.table.CreateTable;
import net.sf.jsqlparser.statement.create.table.Index;

/** Reads one CREATE TABLE. */
final class TableReader {
    private static final int MOST_COLUMNS = 200;

    private final SqlText text;
    private final CreateTable written;
    private final Map<Expr.Col, Type<?>> types = new HashMap<>();
    private final Set<Expr.Col> notNull = new HashSet<>();
    private final List<List<Expr.Col>> keys = new ArrayList<>();
    private final List<TableDefinition.Check> checks = new ArrayList<>();
    private final Scope scope;

    private TableReader(SqlText text, CreateTable written, Function<Kind, Expr.Col> fresh) {
        this.text = text;
        this.written = written;
        List<Scope.Named> columns = new ArrayList<>();
        for (ColumnDefinition column : written.getColumnDefinitions()) {
            String name = Scope.unquoted(column.getColumnName());
            if (columns.stream().anyMatch(other -> other.name().equalsIgnoreCase(name))) {
                throw text.refuse(column, "two columns are named " + name);
            }
            if (column.getColDataType() == null) {
                throw text.refuse(column, "the column " + name + " needs a type");
            }
            Type<?> type = text.at(column, () -> SqlTypes.of(column.getColDataType()));
            Expr.Col id = fresh.apply(Kind.of(type));
            types.put(id, type);
            columns.add(new Scope.Named(Scope.unquoted(written.getTable().getName()), name, id));
        }
        this.scope = new Scope(columns);
    }

    static TableDefinition read(SqlText text, CreateTable written, Function<Kind, Expr.Col> fresh) {
        Table table = written.getTable();
        if (table.getSchemaName() == null || table.getDatabaseName() != null) {
            throw text.refuse(
                    table, "write the party that owns the table before its name, as in alice." + table.getName());
        }
        if (written.getColumnDefinitions() == null
                || written.getColumnDefinitions().isEmpty()
                || written.getColumnDefinitions().size() > MOST_COLUMNS) {
            throw text.refuse(table, "a table needs a list of 1 to " + MOST_COLUMNS + " columns with their types");
        }
        String whole = written.toString();
        int list = whole.indexOf('(');
        text.requireSame(whole.substring(0, list), "CREATE TABLE " + table.getFullyQualifiedName());
        if (written.getSelect() != null
                || !whole.endsWith(")")
                || (written.getTableOptionsStrings() != null
                        && !written.getTableOptionsStrings().isEmpty())) {
            throw text.refuse(table, "options after the list of a table's columns are not supported");
        }
        return new TableReader(text, written, fresh).definition();
    }

    private TableDefinition definition() {
        for (int index = 0; index < scope.columns().size(); index++) {
            readOptions(
                    written.getColumnDefinitions().get(index),
                    scope.columns().get(index).column());
        }
        Objects.requireNonNullElse(written.getIndexes(), List.<Index>of()).forEach(this::readConstraint);
        List<TableDefinition.Column> columns = scope.columns().stream()
                .map(each -> {
                    Type<?> type = requireNonNull(types.get(each.column()));
                    return new TableDefinition.Column(
                            each.name(), each.column(), notNull.contains(each.column()) ? type : Types.nullable(type));
                })
                .toList();
        Table table = written.getTable();
        String owner = text.at(
                table,
                () -> PartyNames.require(Scope.unquoted(table.getSchemaName()).toLowerCase(Locale.ROOT)));
        return new TableDefinition(
                Scope.unquoted(table.getName()).toLowerCase(Locale.ROOT),
                owner,
                columns,
                keys.stream().distinct().toList(),
                checks);
    }

    /** The parser gives a column's options as words, with each bracket as one. */
    private void readOptions(ColumnDefinition column, Expr.Col id) {
        Deque<String> words = new ArrayDeque<>(Objects.requireNonNullElse(column.getColumnSpecs(), List.of()));
        while (!words.isEmpty()) {
            String word = words.remove().toUpperCase(Locale.ROOT);
            String option = List.of("NOT", "PRIMARY").contains(word) && !words.isEmpty()
                    ? word + " " + words.remove().toUpperCase(Locale.ROOT)
                    : word;
            switch (option) {
                case "NULL" -> {}
                case "NOT NULL" -> notNull.add(id);
                case "UNIQUE", "PRIMARY KEY" -> addKey(List.of(id), option);
                case "CONSTRAINT" -> words.poll();
                case "CHECK" -> addCheck(text.parseCondition(String.valueOf(words.poll()), column));
                default ->
                    throw new SqlText.Refusal(
                            text.placeOf(option, column),
                            option.replaceFirst("^REFERENCES .*", "REFERENCES") + " is not supported");
            }
        }
    }

    private void readConstraint(Index constraint) {
        String name = constraint.getName() == null ? "" : "CONSTRAINT " + constraint.getName() + " ";
        String kind = String.valueOf(constraint.getType()).toUpperCase(Locale.ROOT);
        if (constraint instanceof CheckConstraint check) {
            text.requireSame(check, name + "CHECK (" + check.getExpression() + ")");
            addCheck(check.getExpression());
        } else if (List.of("UNIQUE", "PRIMARY KEY").contains(kind) && constraint.getColumns() != null) {
            List<String> names = constraint.getColumnsNames();
            text.requireSame(constraint, name + kind + " (" + String.join(", ", names) + ")");
            addKey(
                    text.at(
                            constraint,
                            () -> names.stream()
                                    .map(each -> scope.require("", Scope.unquoted(each)))
                                    .distinct()
                                    .toList()),
                    kind);
        } else {
            throw text.refuse(
                    constraint, (constraint.getType() == null ? "this constraint" : kind) + " is not supported");
        }
    }

    private void addKey(List<Expr.Col> columns, String kind) {
        keys.add(columns);
        if (kind.equals("PRIMARY KEY")) {
            notNull.addAll(columns);
        }
    }

    private void addCheck(Expression check) {
        for (Expr condition :
                new ExpressionReader(text, scope::require).condition(check).conjuncts()) {
            boolean isExact = false;
            if (condition.columns().size() == 1) {
                Expr.Col column = condition.columns().get(0);
                Narrowing.Narrowed narrowed =
                        text.at(check, () -> Narrowing.of(requireNonNull(types.get(column)), condition));
                types.put(column, narrowed.type());
                isExact = narrowed.isExact();
            }
            if (!isExact) {
                String shown = (check instanceof ParenthesedExpressionList<?> list ? list.get(0) : check).toString();
                checks.add(new TableDefinition.Check(
                        Calls.among(Expr.Op.COALESCE, List.of(condition, Expr.Literal.TRUE)), shown));
            }
        }
    }
}
