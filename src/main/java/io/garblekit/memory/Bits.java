package io.garblekit.memory;

import io.garblekit.annotation.Internal;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An immutable string of bits. Packed, bit i is bit {@code i % 8} of byte {@code i / 8}. A bit is an int, 0 or 1, so
 * that callers compute with it and need not branch. {@link #toString} does not show the bits.
 */
public final class Bits {
    private final byte[] packed;
    private final int length;

    private Bits(byte[] packed, int length) {
        this.packed = packed;
        this.length = length;
        if (length % 8 != 0) {
            packed[packed.length - 1] &= (byte) ((1 << (length % 8)) - 1);
        }
    }

    public static int bytesFor(int bits) {
        return (bits + 7) >>> 3;
    }

    public static Bits zeros(int length) {
        return new Bits(new byte[bytesFor(length)], length);
    }

    public static Bits ones(int length) {
        byte[] packed = new byte[bytesFor(length)];
        Arrays.fill(packed, (byte) 0xff);
        return new Bits(packed, length);
    }

    public static Bits random(int length, SecureRandom random) {
        byte[] packed = new byte[bytesFor(length)];
        random.nextBytes(packed);
        return new Bits(packed, length);
    }

    /** Bit i is the lowest bit of {@code bitAt(i)}. */
    public static Bits of(int length, IntUnaryOperator bitAt) {
        byte[] packed = new byte[bytesFor(length)];
        for (int i = 0; i < length; i++) {
            packed[i >>> 3] |= (byte) ((bitAt.applyAsInt(i) & 1) << (i & 7));
        }
        return new Bits(packed, length);
    }

    /** Returns the number's lowest bits, in two's complement and the lowest first. */
    @Internal
    public static Bits ofNumber(int length, BigInteger number) {
        byte[] bigEndian = number.toByteArray();
        byte[] packed = new byte[bytesFor(length)];
        for (int i = 0; i < packed.length; i++) {
            packed[i] = i < bigEndian.length ? bigEndian[bigEndian.length - 1 - i] : (byte) (bigEndian[0] >> 7);
        }
        return new Bits(packed, length);
    }

    /** Returns the unsigned number whose lowest bit is the first. */
    @Internal
    public BigInteger toNumber() {
        return new BigInteger(1, toBigEndian());
    }

    /** Returns the bytes of {@link #toNumber}, with its leading zeros. */
    @Internal
    public byte[] toBigEndian() {
        byte[] bigEndian = new byte[packed.length];
        for (int i = 0; i < packed.length; i++) {
            bigEndian[packed.length - 1 - i] = packed[i];
        }
        return bigEndian;
    }

    /** Returns the first {@code length} bits of a packed buffer. */
    public static Bits read(Buffer packed, int length) {
        return new Bits(packed.slice(0, bytesFor(length)).toArray(), length);
    }

    /** Returns the lowest bit of each item of so many bytes. */
    public static Bits lowestOf(Buffer items, int itemBytes) {
        int length = items.size() / itemBytes;
        byte[] packed = new byte[bytesFor(length)];
        for (int first = 0; first < length; first += 8) {
            int eight = 0;
            for (int i = first; i < Math.min(length, first + 8); i++) {
                eight |= (items.getByte(i * itemBytes) & 1) << (i - first);
            }
            packed[first >>> 3] = (byte) eight;
        }
        return new Bits(packed, length);
    }

    public static Bits concat(List<Bits> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        int length = 0;
        for (Bits part : parts) {
            length = Math.addExact(length, part.length);
        }
        byte[] packed = new byte[bytesFor(length)];
        int at = 0;
        for (Bits part : parts) {
            for (int i = 0; i < part.packed.length; i++) {
                int shifted = (part.packed[i] & 0xff) << (at & 7);
                int index = (at >>> 3) + i;
                packed[index] |= (byte) shifted;
                if (index + 1 < packed.length) {
                    packed[index + 1] |= (byte) (shifted >>> 8);
                }
            }
            at += part.length;
        }
        return new Bits(packed, length);
    }

    /** Returns the majority of each bit, without a branch. If more than half of the votes are the same, this is that vote. */
    public static Bits majority(List<Bits> votes) {
        return of(votes.get(0).length(), index -> {
            int ones = 0;
            for (Bits vote : votes) {
                ones += vote.get(index);
            }
            return (votes.size() - 2 * ones) >>> 31;
        });
    }

    public int length() {
        return length;
    }

    public int get(int index) {
        Objects.checkIndex(index, length);
        return (packed[index >>> 3] >>> (index & 7)) & 1;
    }

    public Bits slice(int from, int count) {
        Objects.checkFromIndexSize(from, count, length);
        if (count == length) {
            return this;
        }
        byte[] part = Arrays.copyOfRange(packed, from / 8, from / 8 + bytesFor(count));
        int shift = from % 8;
        for (int i = 0; shift > 0 && i < part.length; i++) {
            int next = from / 8 + i + 1;
            part[i] = (byte) (((part[i] & 0xff) >>> shift) | (next < packed.length ? packed[next] << (8 - shift) : 0));
        }
        return new Bits(part, count);
    }

    public Bits append(Bits tail) {
        return tail.length == 0 ? this : concat(List.of(this, tail));
    }

    public Bits xor(Bits other) {
        return maskedSum(other, -1, -1);
    }

    /** Returns these bits if the mask is all ones, and {@code other} if it is zero, without a branch. */
    public Bits ifSetElse(long mask, Bits other) {
        return maskedSum(other, (int) mask, (int) ~mask);
    }

    private Bits maskedSum(Bits other, int ownMask, int otherMask) {
        if (other.length != length) {
            throw new IllegalArgumentException("lengths differ: " + length + " and " + other.length + " bits");
        }
        byte[] sum = new byte[packed.length];
        for (int i = 0; i < sum.length; i++) {
            sum[i] = (byte) ((packed[i] & ownMask) ^ (other.packed[i] & otherMask));
        }
        return new Bits(sum, length);
    }

    /** Packs the bits into the start of the buffer, and returns it. */
    public Buffer writeTo(Buffer target) {
        return target.put(0, packed);
    }

    /** Compares in a time that depends on the lengths alone. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bits bits && length == bits.length && MessageDigest.isEqual(packed, bits.packed);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(packed);
    }

    @Override
    public String toString() {
        return "Bits[" + length + "]";
    }
}
