package io.garblekit.sql;

import io.garblekit.Protocols;
import io.garblekit.channel.PartyNames;
import io.garblekit.engine.routing.JobDefinition;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StatisticalSecurity;
import io.garblekit.sql.plan.BoundQuery;
import io.garblekit.sql.plan.Planner;
import io.garblekit.sql.plan.QueryTerms;
import io.garblekit.sql.plan.Scan;
import io.garblekit.sql.plan.TableDefinition;
import io.garblekit.sql.syntax.QueryReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A query and the choices that go with it. Empty lists and an empty protocol stand for the defaults. */
record QuerySettings(
        QueryReader.Read read,
        Optional<Protocol> chosenProtocol,
        List<String> chosenParties,
        List<String> chosenRecipients,
        Map<String, Integer> rows) {
    private static final List<String> USUAL_PARTIES = List.of("alice", "bob", "carol");

    BoundQuery query() {
        return read.query();
    }

    List<TableDefinition> usedTables() {
        return query().used().stream().map(Scan::table).toList();
    }

    Protocol protocol() {
        return chosenProtocol.orElseGet(() -> Math.max(chosenParties.size(), owners().size()) > 2
                ? Protocols.threeParty()
                : Protocols.authenticated());
    }

    /** Owners come in the order of their tables, but alice, bob and carol in their own. Those names also fill any roles that are left. */
    List<String> parties() {
        List<String> parties = chosenParties;
        int roles = protocol().roles().size();
        if (parties.isEmpty()) {
            InvalidInputException.unless(
                    owners().size() <= roles,
                    "the tables have " + owners().size() + " owners, and "
                            + protocol().name() + " has " + roles + " parties");
            parties = Stream.concat(owners().stream(), USUAL_PARTIES.stream())
                    .distinct()
                    .limit(roles)
                    .toList();
            parties = USUAL_PARTIES.containsAll(parties)
                    ? parties.stream().sorted().toList()
                    : parties;
        }
        for (TableDefinition table : usedTables()) {
            InvalidInputException.unless(
                    parties.contains(table.owner()),
                    "the table " + table.name() + " belongs to " + table.owner() + ", but the parties are " + parties);
        }
        return JobDefinition.requireParties(protocol(), parties);
    }

    List<String> recipients() {
        List<String> parties = parties();
        chosenRecipients.forEach(party -> PartyNames.requireAmong(parties, party));
        return chosenRecipients.isEmpty()
                ? parties.subList(parties.size() - 1, parties.size())
                : parties.stream().filter(chosenRecipients::contains).toList();
    }

    /** Returns the sizes that are set, and those of the given tables, after checking that these are all of some parties' tables. */
    Map<String, Integer> sizesWith(List<String> givers, List<TableRows> tables, boolean needsRows) {
        Map<String, Integer> sizes = new TreeMap<>(rows);
        for (TableRows table : tables) {
            String owner = table.scan().table().owner();
            InvalidInputException.unless(
                    query().tables().contains(table.scan()),
                    "the rows of " + table.table() + " were made by another query");
            InvalidInputException.unless(
                    givers.contains(owner),
                    "the table " + table.table() + " belongs to " + owner + ", not to " + String.join(" or ", givers));
            InvalidInputException.unless(
                    tables.stream()
                                    .filter(other -> other.table().equals(table.table()))
                                    .count()
                            == 1,
                    "the table " + table.table() + " is given twice");
            int size = sizes.computeIfAbsent(table.table(), unused -> Math.max(1, table.size()));
            InvalidInputException.unless(
                    table.size() <= size,
                    "the table " + table.table() + " has " + table.size() + " rows, more than the " + size
                            + " of tables." + table.table() + ".rows");
        }
        for (TableDefinition table : usedTables()) {
            boolean isGiven = needsRows
                    ? tables.stream().anyMatch(each -> each.table().equals(table.name()))
                    : sizes.containsKey(table.name());
            InvalidInputException.unless(
                    isGiven || !givers.contains(table.owner()),
                    needsRows
                            ? "the table " + table.name() + " of " + table.owner() + " is missing"
                            : "the size of " + table.name() + " is needed; set tables." + table.name() + ".rows");
        }
        sizes.keySet()
                .retainAll(usedTables().stream().map(TableDefinition::name).toList());
        return sizes;
    }

    QueryTerms terms(Map<String, Integer> sizes) {
        OptionalInt security = protocol().statisticalSecurity();
        return new QueryTerms(
                parties(),
                recipients(),
                security.orElse(StatisticalSecurity.MIN),
                security.isPresent(),
                ProtocolDescriptor.of(protocol()).streamsTables(),
                sizes);
    }

    QueryJob compile(Map<String, Integer> sizes) {
        QueryTerms terms = terms(sizes);
        return QueryJob.of(new Planner(query(), terms).compile(), terms, protocol());
    }

    /** Returns the name under which a store keeps the compiled query. Stored queries are found by it, so it must not change its form. */
    String nameInStore(Map<String, Integer> sizes) {
        List<Object> parts = List.of(
                read.canonicalText(),
                protocol().name(),
                new TreeMap<>(protocol().parameters()),
                parties(),
                recipients(),
                new TreeMap<>(sizes));
        return HexFormat.of().formatHex(QueryAgreement.digestOf(parts.toString().getBytes(StandardCharsets.UTF_8)));
    }

    private List<String> owners() {
        return query().tables().stream()
                .filter(query().used()::contains)
                .map(scan -> scan.table().owner())
                .distinct()
                .toList();
    }
}
