package io.garblekit.protocol.lindellriva;

/** The garbler's preprocessing for one execution: the bucket, then each circuit's seed and tokens, in chain order. */
final class GarblerRecord {
    private GarblerRecord() {}

    static int entryBytes(Shape shape) {
        return SeededCopy.SEED_BYTES + shape.tokenBytes();
    }

    static long bytes(Design design, int main, int recovery) {
        return Bucket.bytesFor(main + recovery) + circuitBytes(design, main, recovery);
    }

    /** Where the seed of this link of the chain lies; its tokens follow. */
    static long entryAt(Design design, Bucket bucket, int link) {
        int main = Math.min(link, bucket.main().size());
        return bucket.bytes() + circuitBytes(design, main, link - main);
    }

    private static long circuitBytes(Design design, int main, int recovery) {
        return (long) main * entryBytes(design.main()) + (long) recovery * entryBytes(design.recovery());
    }
}
