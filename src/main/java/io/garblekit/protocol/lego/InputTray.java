package io.garblekit.protocol.lego;

import io.garblekit.commitment.XorCode;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Trays#INPUTS} input wires need: the commitments to their keys of 0 and to an OT string each; and for the
 * evaluator those OTs, the input buckets and the input authenticators. It starts with β̃.
 */
record InputTray(
        Buffer bytes,
        Buffer wires,
        Buffer transfers,
        Buffer strings,
        Buffer choices,
        Buffer gates,
        Buffer authenticators) {
    static final int WIRES_AT = Buffer.BLOCK;

    private static final int COUNT = Trays.INPUTS;

    /** The garbler has no buckets. */
    static long bytes(XorCode code, @Nullable Buckets buckets) {
        int each = buckets == null
                ? 0
                : buckets.inputGates() * Components.GATE_BYTES
                        + buckets.inputAuthenticators() * Components.AUTHENTICATOR_BYTES;
        return 2 * Buffer.BLOCK + COUNT * (2L * code.itemBytes() + Buffer.BLOCK + each);
    }

    static InputTray create(XorCode code, @Nullable Buckets buckets, Arena arena) {
        Buffer bytes = arena.take((int) bytes(code, buckets));
        bytes.putInt(0, buckets == null ? 0 : buckets.inputGates());
        return in(bytes, code);
    }

    static InputTray read(StoredRecord record, XorCode code, Arena arena) {
        return in(record.view(0, (int) record.length(), arena), code);
    }

    /** {@code soldered} has each wire's gates, then its authenticators. */
    void fill(Buffer chosenStrings, Bits chosen, Buffer soldered) {
        strings.copyFrom(chosenStrings);
        chosen.writeTo(choices);
        Cursor from = soldered.cursor();
        for (int unit = 0; unit < COUNT; unit++) {
            gates.part(unit, COUNT).copyFrom(from.next(gates.size() / COUNT));
            authenticators.part(unit, COUNT).copyFrom(from.next(authenticators.size() / COUNT));
        }
    }

    /** Returns, for each label, whether most of its authenticators accept it. Unanimity would let one bad one probe the label. */
    Bits accepts(Toolkit toolkit, Buffer labels, Arena arena) {
        int each = authenticators.size() / Components.AUTHENTICATOR_BYTES / COUNT;
        return majorities(
                new Components(toolkit).accept(authenticators, repeat(toolkit, labels, each, arena), arena), each);
    }

    /** Returns what most of each label's input bucket says that it means. Without Δ the result is garbage. */
    Bits meanings(Toolkit toolkit, Buffer labels, Buffer delta, Arena arena) {
        int each = gates.size() / Components.GATE_BYTES / COUNT;
        return majorities(
                new Components(toolkit).meanings(gates, repeat(toolkit, labels, each, arena), delta, arena), each);
    }

    private static InputTray in(Buffer bytes, XorCode code) {
        Cursor fields = bytes.cursor();
        int gatesEach = fields.next(WIRES_AT).getInt(0);
        return new InputTray(
                bytes,
                fields.next(COUNT * code.itemBytes()),
                fields.next(COUNT * code.itemBytes()),
                fields.next(COUNT * Buffer.BLOCK),
                fields.next(Buffer.BLOCK),
                fields.next(COUNT * gatesEach * Components.GATE_BYTES),
                fields.rest());
    }

    private static Buffer repeat(Toolkit toolkit, Buffer labels, int times, Arena arena) {
        int[] indexes = new int[COUNT * times];
        Arrays.setAll(indexes, at -> at / times);
        return toolkit.xorGathered(arena.blocks(indexes.length), labels, indexes);
    }

    private static Bits majorities(Bits votes, int each) {
        return Bits.of(COUNT, unit -> {
            int ones = 0;
            for (int vote = 0; vote < each; vote++) {
                ones += votes.get(unit * each + vote);
            }
            return (each - 2 * ones) >>> 31;
        });
    }
}
