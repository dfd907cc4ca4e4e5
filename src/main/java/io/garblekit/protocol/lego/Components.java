package io.garblekit.protocol.lego;

import io.garblekit.garbling.WireLabels;
import io.garblekit.kernel.Kernel;
import io.garblekit.kernel.LegoKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;

/** Makes and uses many garbled gates and wire authenticators at once, laid out as {@link Kernel} describes. */
record Components(Toolkit toolkit) {
    static final int GATE_BYTES = LegoKernel.GATE_BLOCKS * Buffer.BLOCK;
    static final int AUTHENTICATOR_BYTES = LegoKernel.AUTHENTICATOR_BLOCKS * Buffer.BLOCK;

    /** The blocks that are sent: T_G, T_E and the shift; or the two hashes. Each kind is sent for all before the next. */
    static final int SENT_GATE_BLOCKS = 3;

    static final int SENT_AUTHENTICATOR_BLOCKS = 2;

    static final int KEY = 0;
    static final int LEFT = 1;
    static final int RIGHT = 2;
    static final int GENERATOR_HALF = 3;
    static final int EVALUATOR_HALF = 4;
    static final int SHIFT = 5;

    static final int SOLDER = 1;
    static final int FIRST_HASH = 2;

    /** Every component has a hash key of its own: a public S, XOR a number that never repeats under one Δ. */
    static Buffer keys(Buffer hashKey, long firstNumber, int count, Arena arena) {
        Buffer keys = arena.blocks(count);
        long low = hashKey.getLong(0);
        long high = hashKey.getLong(Long.BYTES);
        for (int i = 0; i < count; i++) {
            keys.putLong(i * Buffer.BLOCK, low ^ (firstNumber + i));
            keys.putLong(i * Buffer.BLOCK + Long.BYTES, high);
        }
        return keys;
    }

    /** Returns half-gates on given labels of 0, and a shift from their natural output onto the given one. */
    Buffer garble(Buffer keys, Buffer left, Buffer right, Buffer output, Buffer delta, Arena arena) {
        Buffer hashes = arena.take(4, keys.size());
        hashes.part(0, 2).copyFrom(toolkit.pairOf(left, delta, arena));
        hashes.part(1, 2).copyFrom(toolkit.pairOf(tweaked(right, arena), delta, arena));
        toolkit.kernel().lego().hashUnderKeys(keys, hashes);

        Buffer tables = arena.take(SENT_GATE_BLOCKS, keys.size());
        Buffer generator = toolkit.xor(tables.part(0, 3).copyFrom(hashes.part(0, 4)), hashes.part(1, 4));
        toolkit.xorWhere(generator, delta, WireLabels.coloursOf(right));
        Buffer evaluator =
                toolkit.xor(toolkit.xor(tables.part(1, 3).copyFrom(hashes.part(2, 4)), hashes.part(3, 4)), left);
        Buffer shift =
                toolkit.xor(toolkit.xor(tables.part(2, 3).copyFrom(hashes.part(0, 4)), hashes.part(2, 4)), output);
        addHalves(shift, generator, arena.copyOf(evaluator), left, right);
        return tables;
    }

    /** The two hashes are ordered by colour, which says nothing of the labels' meaning. */
    Buffer authenticators(Buffer keys, Buffer labels, Buffer delta, Arena arena) {
        Buffer pair = toolkit.pairOf(
                toolkit.xorWhere(arena.copyOf(labels), delta, WireLabels.coloursOf(labels)), delta, arena);
        toolkit.kernel().lego().hashUnderKeys(keys, pair);
        return pair;
    }

    /** Evaluates gates that are not soldered. */
    Buffer evaluate(Buffer gates, Buffer left, Buffer right, Arena arena) {
        Buffer hashes = arena.take(2, left.size());
        hashes.part(0, 2).copyFrom(left);
        hashes.part(1, 2).copyFrom(tweaked(right, arena));
        toolkit.kernel().lego().hashUnderKeys(gateField(gates, KEY, arena), hashes);
        Buffer output = toolkit.xor(toolkit.fold(hashes, 2), gateField(gates, SHIFT, arena));
        addHalves(
                output, gateField(gates, GENERATOR_HALF, arena), gateField(gates, EVALUATOR_HALF, arena), left, right);
        return output;
    }

    /** Returns, for each authenticator, whether it accepts its label. */
    Bits accept(Buffer authenticators, Buffer labels, Arena arena) {
        int fields = LegoKernel.AUTHENTICATOR_BLOCKS;
        Buffer hashes = toolkit.xor(field(authenticators, SOLDER, fields, arena), labels);
        Bits colours = WireLabels.coloursOf(hashes);
        toolkit.kernel().lego().hashUnderKeys(field(authenticators, KEY, fields, arena), hashes);
        Buffer pair = arena.take(2, labels.size());
        toolkit.getColumn(authenticators, FIRST_HASH, fields, pair.part(0, 2));
        toolkit.getColumn(authenticators, FIRST_HASH + 1, fields, pair.part(1, 2));
        return zeroBlocks(toolkit.xor(hashes, toolkit.select(pair, colours, arena)));
    }

    /**
     * Returns what each label means, if its gate is good and has both inputs soldered to the label's wire. AND(x, x) and AND(x,
     * ¬x) differ just if x is 1, and all that differs between the two is the evaluator's half.
     */
    Bits meanings(Buffer gates, Buffer labels, Buffer delta, Arena arena) {
        Buffer right = toolkit.xor(gateField(gates, RIGHT, arena), labels);
        Buffer hashes = toolkit.pairOf(tweaked(right, arena), delta, arena);
        toolkit.kernel().lego().hashUnderKeys(gateField(gates, KEY, arena), hashes);
        Buffer difference = toolkit.xor(toolkit.fold(hashes, 2), gateField(gates, EVALUATOR_HALF, arena));
        Bits same = zeroBlocks(toolkit.xor(toolkit.xor(difference, gateField(gates, LEFT, arena)), labels));
        return same.xor(Bits.ones(same.length()));
    }

    /** It overwrites {@code evaluator}. */
    private void addHalves(Buffer output, Buffer generator, Buffer evaluator, Buffer left, Buffer right) {
        toolkit.xorWhere(output, generator, WireLabels.coloursOf(left));
        toolkit.xorWhere(output, toolkit.xor(evaluator, left), WireLabels.coloursOf(right));
    }

    /** The two halves share a key, so they must differ in their tweak, or equal inputs would leak Δ. */
    private Buffer tweaked(Buffer right, Arena arena) {
        Buffer one = arena.blocks(1);
        one.putByte(0, 1);
        return toolkit.xorWhere(arena.copyOf(right), one, Bits.ones(right.size() / Buffer.BLOCK));
    }

    private static Bits zeroBlocks(Buffer blocks) {
        return Bits.of(blocks.size() / Buffer.BLOCK, i -> {
            long any = blocks.getLong(i * Buffer.BLOCK) | blocks.getLong(i * Buffer.BLOCK + Long.BYTES);
            return (int) (~(any | -any) >>> 63);
        });
    }

    private Buffer gateField(Buffer gates, int field, Arena arena) {
        return field(gates, field, LegoKernel.GATE_BLOCKS, arena);
    }

    Buffer field(Buffer structures, int field, int fields, Arena arena) {
        return toolkit.getColumn(structures, field, fields, arena.take(structures.size() / fields));
    }
}
