package io.garblekit.protocol.lindellriva;

import io.garblekit.protocol.buckets.RecordHeader;
import io.garblekit.protocol.buckets.SentBundles;

/** The garbler's preprocessing for one execution: the bucket, then each circuit's seed and tokens, in chain order. */
final class GarblerRecord {
    private GarblerRecord() {}

    static long bytes(Layout layout, int main, int recovery) {
        return RecordHeader.bytesFor(main + recovery) + circuitBytes(layout, main, recovery);
    }

    /** Returns where the seed of this link of the chain lies; its tokens follow. */
    static long entryAt(Layout layout, Bucket bucket, int link) {
        int main = Math.min(link, bucket.main().size());
        return bucket.bytes() + circuitBytes(layout, main, link - main);
    }

    private static long circuitBytes(Layout layout, int main, int recovery) {
        return (long) main * SentBundles.secretBytes(layout.main())
                + (long) recovery * SentBundles.secretBytes(layout.recovery());
    }
}
