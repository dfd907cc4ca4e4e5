package io.garblekit.psi;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.security.InvalidInputException;
import java.security.SecureRandom;
import java.util.stream.IntStream;

/** A set in a secret, uniform order, so that where a match lies says nothing. No address depends on the order. */
final class ShuffledSet {
    private final int[] order;
    private final Bits bits;

    ShuffledSet(PsiRun run, Buffer set) {
        int n = run.sizes().items();
        if (set.size() != n * Buffer.BLOCK) {
            throw new InvalidInputException(
                    "a set of " + n + " items has " + n * Buffer.BLOCK + " bytes, not " + set.size());
        }
        int[] shuffled = shuffle(n, run.toolkit().random());
        this.order = shuffled;
        try (Arena arena = run.toolkit().arena()) {
            Buffer items = arena.take(set.size());
            for (int place = 0; place < n; place++) {
                for (int item = 0; item < n; item++) {
                    items.putIfSet(
                            maskIfEqual(shuffled[place], item), place * Buffer.BLOCK, set.item(item, Buffer.BLOCK));
                }
            }
            this.bits = Bits.of(
                    run.sizes().transfers(), ot -> items.getByte(ot % n * Buffer.BLOCK + ot / n / 8) >>> (ot / n % 8));
        }
    }

    /** Returns the set's bits in the order of the OTs. */
    Bits bits() {
        return bits;
    }

    /** Takes one bit for each item back to the caller's order. */
    Bits unshuffle(Bits marks) {
        return Bits.of(
                order.length,
                item -> IntStream.range(0, order.length)
                        .map(place -> marks.get(place) & maskIfEqual(order[place], item))
                        .sum());
    }

    /** Shuffles as Fisher and Yates do, with each swap spread over all the places that it could have. */
    private static int[] shuffle(int n, SecureRandom random) {
        int[] order = IntStream.range(0, n).toArray();
        for (int last = n - 1; last > 0; last--) {
            int picked = random.nextInt(last + 1);
            for (int place = 0; place < last; place++) {
                int difference = (order[place] ^ order[last]) & maskIfEqual(place, picked);
                order[place] ^= difference;
                order[last] ^= difference;
            }
        }
        return order;
    }

    private static int maskIfEqual(int a, int b) {
        return ((a ^ b) - 1) >> 31;
    }
}
