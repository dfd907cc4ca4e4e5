package io.garblekit.protocol.lindellriva;

import io.garblekit.protocol.buckets.RecordHeader;
import io.garblekit.protocol.buckets.SentBundles;

/** The garbler's preprocessing for one execution: the bucket, then each circuit's seed and tokens, in chain order. */
final class GarblerRecord {
    private GarblerRecord() {}

    static long bytes(Design design, int main, int recovery) {
        return RecordHeader.bytesFor(main + recovery) + circuitBytes(design, main, recovery);
    }

    /** Where the seed of this link of the chain lies; its tokens follow. */
    static long entryAt(Design design, Bucket bucket, int link) {
        int main = Math.min(link, bucket.main().size());
        return bucket.bytes() + circuitBytes(design, main, link - main);
    }

    private static long circuitBytes(Design design, int main, int recovery) {
        return (long) main * SentBundles.secretBytes(design.main())
                + (long) recovery * SentBundles.secretBytes(design.recovery());
    }
}
