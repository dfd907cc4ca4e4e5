package io.garblekit.protocol.buckets;

import io.garblekit.testing.Wiretap;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/** Every block that an evaluator has seen. */
public final class View {
    private final Set<UUID> blocks = new HashSet<>(Set.of(new UUID(0, 0)));

    public View(Wiretap tap) {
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
            blocks.add(blockAt(bytes, at));
            blocks.add(blockAt(bytes, bytes.length - 16 - at));
        }
    }

    public boolean hasTwoThatDifferBy(byte[] delta) {
        UUID offset = blockAt(delta, 0);
        return blocks.stream()
                .anyMatch(block -> blocks.contains(new UUID(
                        block.getMostSignificantBits() ^ offset.getMostSignificantBits(),
                        block.getLeastSignificantBits() ^ offset.getLeastSignificantBits())));
    }

    public static UUID blockAt(byte[] bytes, int offset) {
        ByteBuffer block = ByteBuffer.wrap(bytes, offset, 16);
        return new UUID(block.getLong(), block.getLong());
    }
}
