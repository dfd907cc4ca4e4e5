package io.garblekit.sql.syntax;

import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.BoundQuery;
import io.garblekit.sql.plan.Relation;
import io.garblekit.sql.plan.TableDefinition;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.create.table.CreateTable;
import net.sf.jsqlparser.statement.select.Select;

/** Reads a file's statements: any number of CREATE TABLE, and then one SELECT. */
public final class QueryReader {
    public static final int MOST_TABLES = 16;

    /** The query, and its text without spacing, comments and case. */
    public record Read(BoundQuery query, String canonicalText) {}

    private QueryReader() {}

    /** Every error names its line and column. */
    public static Read read(String sql) {
        try {
            SqlText text = new SqlText(sql);
            List<Statement> statements = text.statements();
            // A first reading finds out which tables are used more than once.
            Catalog trial = new Catalog(Set.of());
            BoundQuery query = read(text, statements, trial);
            return new Read(
                    trial.usedTwice().isEmpty() ? query : read(text, statements, new Catalog(trial.usedTwice())),
                    text.canonical());
        } catch (SqlText.Refusal e) {
            throw new InvalidInputException(String.valueOf(e.getMessage()), e);
        } catch (StackOverflowError e) {
            throw new InvalidInputException("the query has too long a chain of operators; use IN, or brackets");
        }
    }

    private static BoundQuery read(SqlText text, List<Statement> statements, Catalog catalog) {
        for (int index = 0; index < statements.size(); index++) {
            Statement statement = statements.get(index);
            text.enter(index);
            if (statement instanceof CreateTable create && index < MOST_TABLES) {
                TableDefinition table = TableReader.read(text, create, catalog::fresh);
                text.at(create.getTable(), () -> catalog.add(table));
            } else if (statement instanceof Select select && index == statements.size() - 1) {
                Selection result = new SelectReader(text, catalog).readResult(select);
                return new BoundQuery(
                        catalog.all(),
                        catalog.used(),
                        (Relation.Sort) result.relation(),
                        result.scope().columns().stream().map(Scope.Named::name).toList());
            } else {
                String name = statement
                        .toString()
                        .replaceFirst("(?s)^(CREATE +\\w+|\\w+).*", "$1")
                        .toUpperCase(Locale.ROOT);
                throw text.refuse(
                        statement,
                        name + " is not supported here: a query is up to " + MOST_TABLES
                                + " CREATE TABLE, and then one SELECT");
            }
        }
        throw new InvalidInputException("the query has no SELECT");
    }
}
