package io.garblekit.protocol.buckets;

import io.garblekit.testing.Wiretap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Every block that an evaluator has seen. */
public final class View {
    private static final int SIEVE_BITS = 26;

    private final List<UUID> blocks = new ArrayList<>();

    /** Millions of blocks are too slow to hash for every offset, and few get through this. */
    private final BitSet sieve = new BitSet(1 << SIEVE_BITS);

    public View(Wiretap tap) {
        add(new byte[16]);
        tap.transcript().forEach(message -> add(message.bytes()));
    }

    /** Its messages, its labels, and the garbler's tables, which the online phase unmasks. */
    public View(Wiretap tap, SpiedGarbling evaluator, SpiedGarbling garbler) {
        this(tap);
        evaluator.labels.forEach(this::add);
        garbler.tables.forEach(this::add);
    }

    /** A field of odd length shifts what follows it, so blocks are counted from both ends. */
    public void add(byte[] bytes) {
        for (int at = 0; at + 16 <= bytes.length; at += 16) {
            keep(blockAt(bytes, at));
            if (bytes.length % 16 != 0) {
                keep(blockAt(bytes, bytes.length - 16 - at));
            }
        }
    }

    public boolean hasTwoThatDifferBy(byte[] delta) {
        UUID offset = blockAt(delta, 0);
        Set<UUID> candidates = blocks.stream()
                .filter(block -> sieve.get(mesh(block) ^ mesh(offset)))
                .collect(Collectors.toSet());
        return candidates.stream()
                .anyMatch(block -> candidates.contains(new UUID(
                        block.getMostSignificantBits() ^ offset.getMostSignificantBits(),
                        block.getLeastSignificantBits() ^ offset.getLeastSignificantBits())));
    }

    private void keep(UUID block) {
        blocks.add(block);
        sieve.set(mesh(block));
    }

    private static int mesh(UUID block) {
        return (int) (block.getLeastSignificantBits() >>> (Long.SIZE - SIEVE_BITS));
    }

    public static UUID blockAt(byte[] bytes, int offset) {
        ByteBuffer block = ByteBuffer.wrap(bytes, offset, 16);
        return new UUID(block.getLong(), block.getLong());
    }
}
