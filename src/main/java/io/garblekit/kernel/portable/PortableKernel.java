package io.garblekit.kernel.portable;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.Kernel;
import io.garblekit.kernel.LegoKernel;
import io.garblekit.memory.Buffer;

/** Portable Java, on the JDK's AES and SHA-256. */
public final class PortableKernel implements LegoKernel {
    private static final int BLOCK = Buffer.BLOCK;

    private PortableKernel() {}

    public static Kernel create() {
        return new Kernel(
                "portable",
                false,
                new PortableGateKernel(),
                new PortableCiphers(),
                new PortableLinear(),
                new PortableKernel(),
                new PortableShares());
    }

    @Override
    public void hashUnderKeys(Buffer keys, Buffer blocks) {
        PortableBuckets.hashUnderKeys(keys, blocks);
    }

    @Override
    public void solder(Segment segment, int itemBlocks, Buffer slots, Buffer heads, Buffer solders) {
        Sizes.require(itemBlocks > 0);
        int gates = Sizes.items(heads, 3 * itemBlocks * BLOCK);
        Sizes.require(solders.size() == 2 * gates * itemBlocks * BLOCK);
        Sizes.run(segment, new PortableSolder(itemBlocks * BLOCK, slots, heads.cursor(), solders.cursor()));
    }

    @Override
    public void evaluateBuckets(
            Segment segment, int size, Buffer labels, Buffer buckets, Buffer solders, Buffer delta) {
        PortableBuckets.evaluate(segment, size, labels, buckets, solders, delta);
    }
}
