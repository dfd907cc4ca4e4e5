package io.garblekit.protocol.buckets;

import io.garblekit.commitment.KeyCommitments;
import io.garblekit.memory.Buffer;
import io.garblekit.testing.Wiretap;
import java.util.function.Consumer;

/** Lets a cheater rewrite the commitments of a circuit as it sends them. */
public final class Headers {
    private Headers() {}

    public static void edit(Wiretap tap, int occurrence, Consumer<Buffer> change) {
        tap.edit(BundleSteps.HEADER, occurrence, bytes -> {
            Buffer header = Buffer.copyOf(bytes);
            change.accept(header);
            System.arraycopy(header.toArray(), 0, bytes, 0, bytes.length);
        });
    }

    /** Swaps the two commitments of an online wire. */
    public static Consumer<Buffer> swapping(CircuitKind shape, int wire) {
        return header -> {
            Buffer pair = shape.online(header).labelCommitments();
            Buffer first = pair.part(0, 2).item(wire, KeyCommitments.BYTES);
            Buffer second = pair.part(1, 2).item(wire, KeyCommitments.BYTES);
            byte[] kept = first.toArray();
            first.copyFrom(second);
            second.put(0, kept);
        };
    }
}
