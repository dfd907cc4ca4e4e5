package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The buckets that are set aside for some AND gates. They may come from the end of one lot and the start of the next. */
@Internal
public final class Buckets {
    private record Range(Lot lot, int first, int count) {}

    private final int layers;
    private final List<Range> ranges = new ArrayList<>();

    Buckets(int layers) {
        this.layers = layers;
    }

    void add(Lot lot, int first, int count) {
        ranges.add(new Range(lot, first, count));
    }

    int layers() {
        return layers;
    }

    /** Gives the visitor each part of the target, with the keys or the MACs that its buckets have in this layer. */
    void forEachRun(
            int layer,
            Lot.Member member,
            Function<Shares, Buffer> plane,
            Buffer target,
            BiConsumer<Buffer, Buffer> visitor) {
        Cursor parts = target.cursor();
        for (Range range : ranges) {
            range.lot()
                    .forEachRun(layer, member, plane, range.first(), parts.next(range.count() * Buffer.BLOCK), visitor);
        }
    }

    /** Gives the buckets up, so that they cannot be used again. */
    void release() {
        ranges.forEach(range -> range.lot().release(range.first(), range.count()));
        ranges.clear();
    }
}
