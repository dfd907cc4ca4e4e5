package io.garblekit.kernel.jni;

import static io.garblekit.kernel.jni.Natives.check;

import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Buffer;

/** The C++ loops of SoftSpoken OT and authenticated garbling. */
record NativeShares(int features) implements ShareKernel {
    private static final Buffer NO_DELTA = Buffer.allocate(0);

    @Override
    public void sumLeaves(Buffer seeds, int chunkBits, long firstBlock, Buffer delta, Buffer sums, Buffer rows) {
        check(Natives.sumLeaves(features, seeds, chunkBits, firstBlock, delta, sums, rows));
    }

    @Override
    public void lowestBits(Buffer blocks, Buffer bits) {
        check(Natives.lowestBits(features, blocks, bits));
    }

    @Override
    public void leakyAnd(
            Buffer delta, Buffer hashKeys, long firstIndex, Buffer keys, Buffer macs, Buffer halves, Buffer sums) {
        check(Natives.leakyAnd(features, delta, hashKeys, firstIndex, keys, macs, halves, sums));
    }

    @Override
    public void trace(Gates gates) {
        gates.segment().moveWithin(gates.slots(), gates.copies() * Buffer.BLOCK);
        check(Natives.trace(
                features,
                gates.segment().code(),
                gates.copies(),
                gates.slots(),
                gates.left(),
                gates.right(),
                gates.outputs()));
    }

    @Override
    public void garble(Gates gates, Buffer products, Buffer hashKey, long firstIndex, Buffer delta) {
        check(delta.size() > 0 && run(gates, products, hashKey, firstIndex, delta));
    }

    @Override
    public void evaluate(Gates gates, Buffer products, Buffer hashKey, long firstIndex) {
        check(run(gates, products, hashKey, firstIndex, NO_DELTA));
    }

    private boolean run(Gates gates, Buffer products, Buffer hashKey, long firstIndex, Buffer delta) {
        gates.segment().moveWithin(gates.slots(), gates.copies() * Buffer.BLOCK);
        return Natives.runMasked(
                features,
                gates.segment().code(),
                gates.copies(),
                gates.slots(),
                gates.left(),
                gates.right(),
                gates.outputs(),
                products,
                hashKey,
                firstIndex,
                delta);
    }
}
