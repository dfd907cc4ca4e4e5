package io.garblekit.circuit.library;

import io.garblekit.circuit.UInt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The rounds of SHA-256 and SHA-1 (FIPS 180-4) and of MD5 (RFC 1321), from a state and a block to the working words. */
final class HashRounds {
    private static final int[] PRIMES = IntStream.rangeClosed(2, 311)
            .filter(n -> IntStream.range(2, n).allMatch(d -> n % d != 0))
            .toArray();
    private static final long[] SHA_1_CONSTANTS = {0x5a827999L, 0x6ed9eba1L, 0x8f1bbcdcL, 0xca62c1d6L};
    private static final int[][] MD5_TURNS = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    private static final int[] MD5_FIRST_WORDS = {0, 1, 5, 0};
    private static final int[] MD5_WORD_STEPS = {1, 5, 3, 7};

    private HashRounds() {}

    static String sha256Start() {
        return IntStream.range(0, 8)
                .mapToObj(i -> HexFormat.of().toHexDigits((int) fraction(StrictMath.sqrt(PRIMES[i]))))
                .collect(Collectors.joining());
    }

    static List<UInt> sha256(List<UInt> state, List<UInt> block) {
        List<UInt> w = new ArrayList<>(block);
        for (int t = 16; t < 64; t++) {
            UInt far = w.get(t - 15);
            UInt near = w.get(t - 2);
            UInt sigma0 = far.rotateRight(7).xor(far.rotateRight(18)).xor(far.shiftRight(3));
            UInt sigma1 = near.rotateRight(17).xor(near.rotateRight(19)).xor(near.shiftRight(10));
            w.add(w.get(t - 16).add(sigma0).add(w.get(t - 7)).add(sigma1));
        }
        List<UInt> v = new ArrayList<>(state);
        for (int t = 0; t < 64; t++) {
            UInt a = v.get(0);
            UInt e = v.get(4);
            UInt sum0 = a.rotateRight(2).xor(a.rotateRight(13)).xor(a.rotateRight(22));
            UInt sum1 = e.rotateRight(6).xor(e.rotateRight(11)).xor(e.rotateRight(25));
            UInt t1 = w.get(t)
                    .add(fraction(StrictMath.cbrt(PRIMES[t])))
                    .add(v.get(7))
                    .add(sum1)
                    .add(choose(e, v.get(5), v.get(6)));
            v.set(3, v.get(3).add(t1));
            v.set(7, t1.add(sum0.add(majority(a, v.get(1), v.get(2)))));
            Collections.rotate(v, 1);
        }
        return v;
    }

    static List<UInt> sha1(List<UInt> state, List<UInt> block) {
        List<UInt> w = new ArrayList<>(block);
        for (int t = 16; t < 80; t++) {
            w.add(w.get(t - 3)
                    .xor(w.get(t - 8))
                    .xor(w.get(t - 14))
                    .xor(w.get(t - 16))
                    .rotateLeft(1));
        }
        List<UInt> v = new ArrayList<>(state);
        for (int t = 0; t < 80; t++) {
            UInt mixed = switch (t / 20) {
                case 0 -> choose(v.get(1), v.get(2), v.get(3));
                case 2 -> majority(v.get(1), v.get(2), v.get(3));
                default -> v.get(1).xor(v.get(2)).xor(v.get(3));
            };
            v.set(
                    4,
                    w.get(t)
                            .add(SHA_1_CONSTANTS[t / 20])
                            .add(v.get(4))
                            .add(mixed)
                            .add(v.get(0).rotateLeft(5)));
            v.set(1, v.get(1).rotateLeft(30));
            Collections.rotate(v, 1);
        }
        return v;
    }

    static List<UInt> md5(List<UInt> state, List<UInt> block) {
        List<UInt> v = new ArrayList<>(state);
        for (int t = 0; t < 64; t++) {
            int pass = t / 16;
            UInt b = v.get(1);
            UInt mixed = switch (pass) {
                case 0 -> choose(b, v.get(2), v.get(3));
                case 1 -> choose(v.get(3), b, v.get(2));
                case 2 -> b.xor(v.get(2)).xor(v.get(3));
                default -> v.get(2).xor(b.or(v.get(3).not()));
            };
            UInt word = block.get((MD5_FIRST_WORDS[pass] + MD5_WORD_STEPS[pass] * t) % 16);
            UInt sum = word.add(fraction(Math.abs(StrictMath.sin(t + 1))))
                    .add(v.get(0))
                    .add(mixed);
            v.set(0, b.add(sum.rotateLeft(MD5_TURNS[pass][t % 4])));
            Collections.rotate(v, 1);
        }
        return v;
    }

    /** One AND for each bit, as is {@link #majority}. */
    private static UInt choose(UInt mask, UInt ifSet, UInt ifClear) {
        return ifClear.xor(mask.and(ifSet.xor(ifClear)));
    }

    private static UInt majority(UInt a, UInt b, UInt c) {
        return choose(a.xor(b), c, b);
    }

    /** Returns the first 32 bits after the binary point, which is how the standards define their constants. */
    private static long fraction(double value) {
        return (long) (value * 0x1p32) & 0xffffffffL;
    }
}
