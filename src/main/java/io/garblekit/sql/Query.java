package io.garblekit.sql;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.PartyOptions;
import io.garblekit.Report;
import io.garblekit.annotation.Internal;
import io.garblekit.channel.Network;
import io.garblekit.channel.PartyNames;
import io.garblekit.circuit.Circuit;
import io.garblekit.memory.Bits;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Protocol;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StatisticalSecurity;
import io.garblekit.sql.plan.BoundQuery;
import io.garblekit.sql.plan.Planner;
import io.garblekit.sql.plan.QueryTerms;
import io.garblekit.sql.plan.RowChecks;
import io.garblekit.sql.plan.Scan;
import io.garblekit.sql.plan.TableDefinition;
import io.garblekit.sql.syntax.QueryReader;
import io.garblekit.table.TableCircuit;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A SQL query over tables that different parties own, as docs/queries.md describes it. A party learns the tables' sizes
 * and, if it is a recipient, the result. It is immutable, and holds no secret.
 */
public final class Query {
    /** How many runs the store now has ready, and what preparing has cost. */
    public record Prepared(int available, Report report) {}

    private final QuerySettings settings;

    private Query(QuerySettings settings) {
        this.settings = settings;
    }

    /** Reads the tables' declarations and one SELECT. Whatever is not supported is refused with its line and column. */
    public static Query parse(String sql) {
        QueryReader.Read read = read(sql);
        // Planning it for one row of each table finds what is wrong whatever the sizes are, such as a join without a
        // unique key.
        List<TableDefinition> tables =
                read.query().used().stream().map(Scan::table).toList();
        List<String> owners =
                tables.stream().map(TableDefinition::owner).distinct().toList();
        new Planner(
                read.query(),
                new QueryTerms(
                        owners,
                        owners,
                        StatisticalSecurity.MIN,
                        false,
                        false,
                        tables.stream().collect(Collectors.toMap(TableDefinition::name, table -> 1))));
        return new Query(new QuerySettings(read, Optional.empty(), List.of(), List.of(), Map.of()));
    }

    /** Sets the protocol. The default is {@code authenticated}, or {@code three-party} for three parties. */
    public Query withProtocol(Protocol protocol) {
        return new Query(new QuerySettings(
                settings.read(),
                Optional.of(protocol),
                settings.chosenParties(),
                settings.chosenRecipients(),
                settings.rows()));
    }

    /** Names the parties in the order of the protocol's roles. By default they are the tables' owners. */
    public Query withParties(String... parties) {
        return new Query(new QuerySettings(
                settings.read(),
                settings.chosenProtocol(),
                List.of(parties),
                settings.chosenRecipients(),
                settings.rows()));
    }

    /** Says who gets the result. By default the last party does. */
    public Query withResultTo(String... parties) {
        InvalidInputException.unless(parties.length > 0, "the result must go to someone");
        return new Query(new QuerySettings(
                settings.read(),
                settings.chosenProtocol(),
                settings.chosenParties(),
                List.of(parties),
                settings.rows()));
    }

    /** Pads a table to so many rows, which is then all that the other parties learn of its size. */
    public Query withRows(String table, int rows) {
        InvalidInputException.unless(
                rows >= 1 && rows <= TableCircuit.MAX_ROWS, "a table has 1 to " + TableCircuit.MAX_ROWS + " rows");
        Map<String, Integer> sizes = new TreeMap<>(settings.rows());
        sizes.put(scanOf(table).table().name(), rows);
        return new Query(new QuerySettings(
                settings.read(),
                settings.chosenProtocol(),
                settings.chosenParties(),
                settings.chosenRecipients(),
                sizes));
    }

    public Protocol protocol() {
        return settings.protocol();
    }

    public List<String> parties() {
        return settings.parties();
    }

    public List<String> recipients() {
        return settings.recipients();
    }

    /** Returns the names of the result's columns. */
    public List<String> columns() {
        return settings.query().names();
    }

    /** Returns the tables that the query reads. */
    @Internal
    public List<TableDefinition> tables() {
        return settings.usedTables();
    }

    @Internal
    public TableDefinition table(String name) {
        return scanOf(name).table();
    }

    /** Checks a table's rows. Each has a value for every column in the declared order, as {@link io.garblekit.circuit.Types} lists them. */
    public TableRows rows(String table, List<? extends List<?>> rows) {
        return TableRows.of(scanOf(table), rows);
    }

    /** Reads the remaining rows of a result set that has the table's columns, by name, and checks them. */
    public TableRows rows(String table, ResultSet rows) throws SQLException {
        return TableRows.of(scanOf(table), rows);
    }

    @Internal
    public TableRows rows(String table, List<? extends List<?>> rows, RowChecks.Places places) {
        return new TableRows(scanOf(table), rows, places);
    }

    /** Returns the job that runs it, for a plan. Each table needs its rows here, or its size from {@link #withRows}. */
    public Job job(TableRows... tables) {
        return settings.compile(settings.sizesWith(parties(), List.of(tables), false))
                .job();
    }

    /** Returns what each party will learn, in sentences. */
    public List<String> whatIsLearned() {
        return parties().stream()
                .map(party -> {
                    List<String> learned = new ArrayList<>();
                    if (recipients().contains(party)) {
                        learned.add("the result (" + String.join(", ", columns()) + ")");
                    }
                    tables().stream()
                            .filter(table -> !table.owner().equals(party))
                            .forEach(table -> learned.add(
                                    settings.rows().containsKey(table.name())
                                            ? "that " + table.name() + " has at most "
                                                    + settings.rows().get(table.name()) + " rows"
                                            : "how many rows " + table.name() + " has"));
                    return party + " learns "
                            + (learned.isEmpty() ? "nothing" : String.join(" and ", learned) + ", and nothing more")
                            + ".";
                })
                .toList();
    }

    /** Computes the result in the clear from all tables, with the same gates. */
    public List<List<@Nullable Object>> evaluate(TableRows... tables) {
        QueryJob job = settings.compile(settings.sizesWith(parties(), List.of(tables), true));
        Circuit circuit = job.compiled().circuit();
        SecureRandom random = new SecureRandom();
        byte[] salt = new byte[Domain.BYTES];
        random.nextBytes(salt);
        Bits outputs = circuit.evaluate(
                job.inputs(parties(), List.of(tables), salt, random).toWires(circuit.inputs(), "the query"));
        return job.rowsOf(recipients().get(0), new Outputs(circuit.outputs(), outputs));
    }

    /** Connects to the other parties, and runs the query on this party's tables. A party whose table fails a check is a cheater. */
    public QueryResult run(String party, Network network, TableRows... tables) {
        return run(party, network, PartyOptions.defaults(), tables);
    }

    public QueryResult run(String party, Network network, PartyOptions options, TableRows... tables) {
        Map<String, Integer> known = requireTablesOf(party, tables);
        try (QueryRun run = new QueryRun(settings, party, network, options)) {
            return run.compute(known, List.of(tables));
        }
    }

    /** Prepares so many runs in the options' store. This party's tables need their sizes, from {@link #withRows} or from their rows. */
    public Prepared preprocess(
            String party, Network network, PartyOptions options, int executions, TableRows... tables) {
        InvalidInputException.unless(options.store().isPresent(), "preprocessing a query needs a store");
        Map<String, Integer> known =
                settings.sizesWith(List.of(PartyNames.requireAmong(parties(), party)), List.of(tables), false);
        try (QueryRun run = new QueryRun(settings, party, network, options)) {
            return new Prepared(run.preprocess(known, executions), run.report());
        }
    }

    /** Refuses what {@link #run} would refuse before it connects, and returns the sizes that this party knows. */
    @Internal
    public Map<String, Integer> requireTablesOf(String party, TableRows... tables) {
        recipients();
        return settings.sizesWith(List.of(PartyNames.requireAmong(parties(), party)), List.of(tables), true);
    }

    private static QueryReader.Read read(String sql) {
        try {
            return QueryReader.read(sql);
        } catch (NoClassDefFoundError e) {
            throw new IllegalStateException(
                    "SQL queries need the optional dependency com.github.jsqlparser:jsqlparser", e);
        }
    }

    private Scan scanOf(String name) {
        return BoundQuery.tableCalled(name, settings.query().tables());
    }
}
