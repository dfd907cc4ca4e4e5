package io.garblekit.kernel.portable;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.GateKernel;
import io.garblekit.kernel.GateKernel.Mode;
import io.garblekit.memory.Buffer;

/** Half-gates (Zahur, Rosulek and Evans, 2015) on one copy of a segment, a gate at a time. */
final class PortableGates implements Segment.Visitor {
    private static final int BLOCK = Buffer.BLOCK;

    private final BlockCipher aes = new BlockCipher(4);
    private final Mode mode;
    /** Starts at this copy's first label; its next one is {@link #slotBytes} further. */
    private final Buffer labels;

    private final int slotBytes;
    private final Buffer hashKey;
    private final Buffer tables;
    private long group;
    private int table;

    private PortableGates(Mode mode, Buffer labels, int slotBytes, Buffer hashKey, long group, Buffer tables) {
        this.mode = mode;
        this.labels = labels;
        this.slotBytes = slotBytes;
        this.hashKey = hashKey;
        this.group = group;
        this.tables = tables;
    }

    static void run(Mode mode, Segment segment, Buffer labels, Buffer keys, long group, Buffer tables, int offset) {
        int copies = Sizes.items(keys, BLOCK);
        Sizes.require(copies == 1 || copies == GateKernel.LANES);
        Sizes.require(Sizes.part(labels, copies, BLOCK) >= Segment.RESERVED_SLOTS * BLOCK);
        int stride = Sizes.part(tables, copies, 1);
        try {
            for (int copy = 0; copy < copies; copy++) {
                PortableGates gates = new PortableGates(
                        mode,
                        labels.slice(copy * BLOCK, labels.size() - copy * BLOCK),
                        copies * BLOCK,
                        keys.item(copy, BLOCK),
                        group,
                        tables.item(copy, stride).slice(offset, stride - offset));
                segment.accept(gates);
                gates.aes.wipe();
            }
        } catch (IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("the segment needs more labels or tables than it was given", e);
        }
    }

    @Override
    public void xor(int a, int b, int out) {
        put(out, 0, get(a, 0) ^ get(b, 0));
        put(out, 8, get(a, 8) ^ get(b, 8));
    }

    @Override
    public void and(int a, int b, int out, int negations, int position) {
        if (position == 0) {
            aes.setKey(hashKey.getLong(0) ^ group++, hashKey.getLong(8));
        }
        if (mode != Mode.EVALUATE) {
            garbleAnd(a, negations & 1, b, negations >>> 1, out, 2 * position);
        } else {
            evaluateAnd(a, b, out, 2 * position);
        }
        table += GateKernel.TABLE_BYTES;
    }

    /** A negated operand adds the slot of true, which holds Δ; any other adds the slot of false, which holds zero. */
    private void garbleAnd(int a, int aConstant, int b, int bConstant, int out, int tweak) {
        long aLow = get(a, 0) ^ get(aConstant, 0);
        long aHigh = get(a, 8) ^ get(aConstant, 8);
        long bLow = get(b, 0) ^ get(bConstant, 0);
        long bHigh = get(b, 8) ^ get(bConstant, 8);
        long deltaLow = get(Segment.TRUE_SLOT, 0);
        long deltaHigh = get(Segment.TRUE_SLOT, 8);
        setHashInput(0, aLow, aHigh, tweak);
        setHashInput(1, aLow ^ deltaLow, aHigh ^ deltaHigh, tweak);
        setHashInput(2, bLow, bHigh, tweak + 1);
        setHashInput(3, bLow ^ deltaLow, bHigh ^ deltaHigh, tweak + 1);
        aes.encrypt(4);
        long aColour = -(aLow & 1);
        long bColour = -(bLow & 1);
        for (int half = 0; half < BLOCK; half += 8) {
            long hashA = aes.fedForward(0, half);
            long hashB = aes.fedForward(2, half);
            long generator = hashA ^ aes.fedForward(1, half) ^ (bColour & get(Segment.TRUE_SLOT, half));
            long bothB = hashB ^ aes.fedForward(3, half);
            long operand = half == 0 ? aLow : aHigh;
            long evaluator = bothB ^ operand;
            if (mode == Mode.GARBLE) {
                tables.putLong(table + half, generator);
                tables.putLong(table + BLOCK + half, evaluator);
            }
            long givenGenerator = tables.getLong(table + half);
            long givenEvaluator = tables.getLong(table + BLOCK + half);
            long difference = (generator ^ givenGenerator) | (evaluator ^ givenEvaluator);
            put(Segment.SCRATCH_SLOT, half, get(Segment.SCRATCH_SLOT, half) | difference);
            put(out, half, hashA ^ (aColour & givenGenerator) ^ hashB ^ (bColour & (givenEvaluator ^ operand)));
        }
    }

    private void evaluateAnd(int a, int b, int out, int tweak) {
        setHashInput(0, get(a, 0), get(a, 8), tweak);
        setHashInput(1, get(b, 0), get(b, 8), tweak + 1);
        aes.encrypt(2);
        long aColour = -(get(a, 0) & 1);
        long bColour = -(get(b, 0) & 1);
        for (int half = 0; half < BLOCK; half += 8) {
            long generator = aColour & tables.getLong(table + half);
            long evaluator = bColour & (tables.getLong(table + BLOCK + half) ^ get(a, half));
            put(out, half, aes.fedForward(0, half) ^ generator ^ aes.fedForward(1, half) ^ evaluator);
        }
    }

    /** Sets σ(x ⊕ tweak), where σ(high ‖ low) = (high ⊕ low) ‖ high. */
    private void setHashInput(int block, long low, long high, int tweak) {
        aes.set(block, high, high ^ low ^ tweak);
    }

    private long get(int slot, int half) {
        return labels.getLong(slot * slotBytes + half);
    }

    private void put(int slot, int half, long value) {
        labels.putLong(slot * slotBytes + half, value);
    }
}
