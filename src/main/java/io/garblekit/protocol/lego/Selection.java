package io.garblekit.protocol.lego;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;
import java.util.Objects;

/**
 * Which components of one kind are checked, on which input, and the order of the rest. Both follow from seeds, so the
 * evaluator cannot ask for a component twice, on two inputs, or as both checked and bucketed.
 */
final class Selection {
    static final int SEED_BYTES = 32;

    private static final int DRAWN_AT_ONCE = 4096;

    /** The survivors from the front, and the checked from the back. */
    private final int[] order;

    private final byte[] inputs;
    private final int survivors;

    /** Each is checked independently, with probability 2^-checkBits, as Theorem 2 assumes. */
    Selection(int count, int checkBits, Prg prg, Arena arena) {
        this.order = new int[count];
        this.inputs = new byte[count];
        Draws draws = new Draws(prg, arena);
        int front = 0;
        int back = count;
        for (int index = 0; index < count; index++) {
            int draw = draws.next();
            if (Integer.numberOfTrailingZeros(draw) >= checkBits) {
                order[--back] = index;
                inputs[back] = (byte) (draw >>> 30);
            } else {
                order[front++] = index;
            }
        }
        this.survivors = front;
    }

    int survivors() {
        return survivors;
    }

    int checked() {
        return order.length - survivors;
    }

    int checked(int place) {
        return order[survivors + place];
    }

    /** Returns bit 0 or 1 of the input on which the component is checked. */
    int input(int place, int bit) {
        return inputs[survivors + place] >>> bit & 1;
    }

    void shuffleSurvivors(Prg prg, Arena arena) {
        Draws draws = new Draws(prg, arena);
        // The swaps wait for memory. In a loop of their own, many can wait at once.
        int[] others = new int[DRAWN_AT_ONCE];
        for (int first = 0; first < survivors; first += others.length) {
            int end = Math.min(survivors, first + others.length);
            for (int place = first; place < end; place++) {
                others[place - first] = place + draws.below(survivors - place);
            }
            for (int place = first; place < end; place++) {
                int picked = order[others[place - first]];
                order[others[place - first]] = order[place];
                order[place] = picked;
            }
        }
    }

    int survivor(int place) {
        return order[Objects.checkIndex(place, survivors)];
    }

    private static final class Draws {
        private final Prg prg;
        private final Buffer drawn;
        private long count;

        Draws(Prg prg, Arena arena) {
            this.prg = prg;
            this.drawn = arena.take(DRAWN_AT_ONCE, Integer.BYTES);
        }

        int next() {
            int at = (int) (count % DRAWN_AT_ONCE);
            if (at == 0) {
                drawn.wipe();
                prg.xorInto(0, count * Integer.BYTES, drawn);
            }
            count++;
            return drawn.getInt(at * Integer.BYTES);
        }

        /** Uses Lemire's method, which rejects just enough to leave no bias. */
        int below(int limit) {
            while (true) {
                long product = Integer.toUnsignedLong(next()) * limit;
                long fraction = product & 0xffffffffL;
                if (fraction >= limit || fraction >= (1L << 32) % limit) {
                    return (int) (product >>> 32);
                }
            }
        }
    }
}
