package io.garblekit.psi;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A set in a secret, uniform order, so that where a match lies says nothing. */
final class ShuffledSet {
    private final int[] order;
    private final Bits bits;

    ShuffledSet(PsiRun run, Buffer set) {
        int n = run.sizes().items();
        if (set.size() != n * Buffer.BLOCK) {
            throw new InvalidInputException(
                    "a set of " + n + " items has " + n * Buffer.BLOCK + " bytes, not " + set.size());
        }
        List<Integer> places = new ArrayList<>(IntStream.range(0, n).boxed().toList());
        Collections.shuffle(places, run.toolkit().random());
        int[] shuffled = places.stream().mapToInt(Integer::intValue).toArray();
        this.order = shuffled;
        this.bits = Bits.of(
                run.sizes().transfers(),
                ot -> set.getByte(shuffled[ot % n] * Buffer.BLOCK + ot / n / 8) >>> (ot / n % 8));
    }

    /** In the order of the OTs. */
    Bits bits() {
        return bits;
    }

    /** Takes one bit for each item back to the caller's order. */
    Bits unshuffle(Bits marks) {
        int[] original = new int[order.length];
        for (int place = 0; place < order.length; place++) {
            original[order[place]] = marks.get(place);
        }
        return Bits.of(original.length, item -> original[item]);
    }
}
