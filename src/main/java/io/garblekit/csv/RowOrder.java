package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.garblekit.Party;
import io.garblekit.channel.Channel;
import io.garblekit.channel.PartyNames;
import io.garblekit.channel.Step;
import io.garblekit.engine.PartyConnection;
import io.garblekit.engine.handshake.Peers;
import io.garblekit.engine.handshake.RowClaim;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.primitive.Domain;
import io.garblekit.psi.DiffieHellmanPsi;
import io.garblekit.psi.DiffieHellmanPsi.Query;
import io.garblekit.security.PeerException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Tests privately that the parties' files have their rows in one order. Each two parties with files learn the names of the columns
 * that they share, and whether each of those agrees in all rows. A third party learns only whether they refuse.
 */
public final class RowOrder {
    /** The most columns that a party can offer. */
    public static final int MAX_COLUMNS = 1024;

    /** The value of {@code --pair-by} that names no column. Spelt in any other way, it does. */
    public static final String BY_ORDER = "order";

    static final Step WIDTH = new Step("rows/width", "the row order: whether a file is wide");
    static final Step VERDICT = new Step("rows/verdict", "the row order: the verdict");

    /** Names are padded to so many or, in a wider file, to the most. */
    private static final int USUAL_COLUMNS = 64;

    /**
     * A column that is no input. The key is its name in the form in which names are compared, and the heading is its name as
     * {@code --pair-by} takes it. The digest is of its values, in the order in which the rows will be computed. Asking {@code
     * allDistinct} may read the file again.
     */
    public record Column(String key, String heading, String digest, BooleanSupplier allDistinct) {}

    private final PartyConnection connection;
    private final Peers peers;
    private final RowClaim.Agreed agreed;
    private final List<Column> columns;
    private final List<String> refusals = new ArrayList<>();

    private RowOrder(PartyConnection connection, List<Column> columns) {
        this.connection = connection;
        this.peers = connection.peers();
        this.agreed = connection.agreement().rows();
        this.columns =
                columns.stream().sorted(Comparator.comparing(Column::key)).toList();
    }

    /**
     * Throws at every runner unless the order is confirmed, or nothing speaks against it. A party that pairs by a column gives
     * that one alone, and a party without a file gives none.
     */
    public static void confirm(Party party, List<Column> columns) {
        RowOrder order = new RowOrder(party.connection(), columns);
        if (order.agreed.withFiles().size() > 1 && order.agreed.pairing() != RowClaim.Pairing.BY_ORDER) {
            order.connection.continueSetUp(order::testAll);
        }
        // Thrown outside the step, whose failure would be told to a party that must not learn the column's name.
        if (!order.refusals.isEmpty()) {
            throw new PeerException(order.refusals.get(0));
        }
    }

    /** Every party takes its peers in the order of their roles, so none waits for one that waits for it. */
    private void testAll() {
        if (agreed.withFiles().contains(peers.ownName())) {
            for (String peer : PartyNames.othersAmong(agreed.withFiles(), peers.ownName())) {
                (agreed.pairing() == RowClaim.Pairing.BY_COLUMN ? testIds(peer) : testSharedColumns(peer))
                        .ifPresent(refusals::add);
            }
        }
        exchangeVerdicts();
    }

    private Optional<String> testIds(String peer) {
        Column ids = columns.get(0);
        if (intersect(peer, "names", List.of(single(ids.key()))).get(0).isEmpty()) {
            return Optional.of("the parties differ in --pair-by: " + peers.ownName() + " has " + ids.heading()
                    + ", and " + peer + " has another column. Head the ids alike in all files");
        }
        return differing(peer, columns).isEmpty()
                ? Optional.empty()
                : Optional.of("the column " + ids.heading() + " has unmatched ids: " + peers.ownName() + " and " + peer
                        + " do not have the same ones. Every id must be in every file, and be written alike");
    }

    private Optional<String> testSharedColumns(String peer) {
        List<Column> shared = sharedWith(peer);
        List<Column> differing = differing(peer, shared);
        // Only of a column that agrees is it asked whether it is distinct, and then the peer knows that already.
        if (differing.isEmpty()
                || shared.stream()
                        .filter(column -> !differing.contains(column))
                        .anyMatch(column -> column.allDistinct().getAsBoolean())) {
            return Optional.empty();
        }
        String names = differing.stream().map(Column::heading).collect(Collectors.joining(", "));
        return Optional.of("the files of " + peers.ownName() + " and " + peer + " differ in the column"
                + (differing.size() > 1 ? "s " : " ") + names
                + ", so their rows may be in different orders. To pair them by id, give all parties --pair-by "
                + (differing.size() > 1 ? "COLUMN" : names)
                + "; to pair them as they stand, --pair-by order");
    }

    private List<Column> sharedWith(String peer) {
        boolean wide = columns.size() > USUAL_COLUMNS;
        send(peer, WIDTH, wide);
        List<byte[]> keys =
                columns.stream().map(column -> column.key().getBytes(UTF_8)).toList();
        Query names = new Query(keys, slotsFor(wide), slotsFor(receive(peer, WIDTH)));
        return intersect(peer, "names", List.of(names)).get(0).stream()
                .mapToObj(columns::get)
                .toList();
    }

    private List<Column> differing(String peer, List<Column> shared) {
        List<BitSet> matches = intersect(
                peer,
                "values",
                shared.stream().map(column -> single(column.digest())).toList());
        List<Column> differing = new ArrayList<>();
        for (int index = 0; index < shared.size(); index++) {
            if (matches.get(index).isEmpty()) {
                differing.add(shared.get(index));
            }
        }
        return differing;
    }

    private void exchangeVerdicts() {
        List<String> others = PartyNames.othersAmong(agreed.runners(), peers.ownName());
        boolean refuses = !refusals.isEmpty();
        others.forEach(peer -> send(peer, VERDICT, refuses));
        for (String peer : others) {
            if (receive(peer, VERDICT)) {
                refusals.add(peer + " cannot pair its rows with another party's; see its own error for the column, and"
                        + " for the --pair-by to give");
            }
        }
    }

    /** The domain is not the connection's, which a third party could make these two see differently, so that nothing matched. */
    private List<BitSet> intersect(String peer, String subject, List<Query> queries) {
        boolean sends = peers.role() < peers.parties().indexOf(peer);
        Domain domain = Domain.of("row order")
                .child(sends ? peers.ownName() : peer)
                .child(sends ? peer : peers.ownName())
                .child(subject);
        return sends
                ? DiffieHellmanPsi.asSender(channelTo(peer), connection.toolkit(), domain, queries)
                : DiffieHellmanPsi.asReceiver(channelTo(peer), connection.toolkit(), domain, queries);
    }

    private void send(String peer, Step step, boolean flag) {
        try (Arena arena = connection.toolkit().arena()) {
            channelTo(peer).send(step, arena.copyOf(flag ? Bits.ones(1) : Bits.zeros(1)));
        }
    }

    private boolean receive(String peer, Step step) {
        try (Arena arena = connection.toolkit().arena()) {
            return channelTo(peer).receive(step, arena.take(1)).getByte(0) != 0;
        }
    }

    private Channel channelTo(String peer) {
        return requireNonNull(peers.channels().get(peers.parties().indexOf(peer)));
    }

    private static Query single(String item) {
        return new Query(List.of(item.getBytes(UTF_8)), 1, 1);
    }

    private static int slotsFor(boolean wide) {
        return wide ? MAX_COLUMNS : USUAL_COLUMNS;
    }
}
