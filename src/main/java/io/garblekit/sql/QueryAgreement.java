package io.garblekit.sql;

import io.garblekit.channel.Step;
import io.garblekit.engine.PartyConnection;
import io.garblekit.engine.handshake.Peers;
import io.garblekit.engine.handshake.Terms;
import io.garblekit.memory.Arena;
import io.garblekit.security.CheatingException;
import io.garblekit.security.JdkCrypto;
import io.garblekit.sql.plan.TableDefinition;
import io.garblekit.sql.syntax.QueryReader;
import io.garblekit.table.TableCircuit;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The two exchanges by which connected parties come to the same circuit: their tables' sizes, and a digest of what they have compiled. */
final class QueryAgreement {
    static final Step SIZES = new Step("query/sizes", "the sizes of the tables");
    static final Step DIGEST = new Step("query/digest", "the digest of the compiled query");

    private static final int DIGEST_BYTES = 32;

    private QueryAgreement() {}

    /**
     * Returns the size of every table, as its owner states it.
     *
     * @param known the sizes of this party's tables, and of any others that it expects
     */
    static Map<String, Integer> exchangeSizes(
            PartyConnection connection, List<TableDefinition> tables, Map<String, Integer> known) {
        ByteBuffer own = ByteBuffer.allocate(DIGEST_BYTES + QueryReader.MOST_TABLES * Integer.BYTES);
        own.put(digestOf(tables.stream()
                .map(table -> table.owner() + "." + table.name())
                .toList()
                .toString()
                .getBytes(StandardCharsets.UTF_8)));
        tables.forEach(table -> own.putInt(known.getOrDefault(table.name(), 0)));
        Map<String, Integer> sizes = new TreeMap<>(known);
        exchange(connection, SIZES, own.array(), (peer, theirs) -> {
            requireSameQuery(own.array(), theirs);
            IntBuffer stated = ByteBuffer.wrap(theirs).position(DIGEST_BYTES).asIntBuffer();
            for (TableDefinition table : tables) {
                int rows = stated.get();
                boolean isOwner = table.owner().equals(peer);
                CheatingException.unless(
                        rows >= (isOwner ? 1 : 0) && rows <= TableCircuit.MAX_ROWS,
                        "the peer states an impossible size of a table");
                int expected = known.getOrDefault(table.name(), rows);
                if (rows != 0 && rows != expected) {
                    throw new Terms.Mismatch("the parties differ in tables." + table.name() + ".rows: "
                            + connection.peers().ownName() + " has " + expected + ", and " + peer + " has " + rows);
                }
                if (isOwner) {
                    sizes.put(table.name(), rows);
                }
            }
        });
        return sizes;
    }

    static void compare(PartyConnection connection, byte[] compiled) {
        byte[] own = digestOf(compiled);
        exchange(connection, DIGEST, own, (peer, theirs) -> requireSameQuery(own, theirs));
    }

    static byte[] digestOf(byte[] bytes) {
        return JdkCrypto.sha256().digest(bytes);
    }

    private static void requireSameQuery(byte[] own, byte[] theirs) {
        if (!Arrays.equals(own, 0, DIGEST_BYTES, theirs, 0, DIGEST_BYTES)) {
            throw new Terms.Mismatch(
                    "the parties differ in their query, in who gets its result, or in the release that compiles it");
        }
    }

    private static void exchange(PartyConnection connection, Step step, byte[] own, BiConsumer<String, byte[]> check) {
        Peers peers = connection.peers();
        connection.continueSetUp(() -> {
            try (Arena arena = connection.toolkit().arena()) {
                peers.sendToAll(step, arena.copyOf(own));
                peers.channels()
                        .forEach((role, channel) -> check.accept(
                                peers.parties().get(role),
                                channel.receive(step, arena.take(own.length)).toArray()));
            }
        });
    }
}
