package io.garblekit.circuit;

import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A named input or output of a circuit, and how ordinary values map to its wires.
 *
 * @param type what its wires mean, unless they are plain bytes or a plain number
 */
public record Port(String name, int width, Format format, Optional<Type<?>> type) {
    /** The most wires that all inputs of a circuit, or all its outputs, may have together, unless it is made of tables. */
    public static final int MAX_WIDTH = 1 << 22;

    /** The most wires that all tables of a circuit may have together. */
    public static final int MAX_TABLE_WIDTH = 1 << 30;

    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,63}");

    public enum Format {
        /** Bytes in order, each with its highest bit first. */
        BYTES,
        /** An unsigned number whose first wire is its lowest bit. */
        NUMBER_LSB_FIRST,
        /** An unsigned number whose first wire is its highest bit. */
        NUMBER_MSB_FIRST,
        /** A number in two's complement whose first wire is its lowest bit. */
        SIGNED_NUMBER;

        public boolean lowestBitFirst() {
            return this == NUMBER_LSB_FIRST || this == SIGNED_NUMBER;
        }
    }

    public Port {
        if (!NAME.matcher(name).matches()) {
            throw new InvalidInputException(
                    "'" + name + "' cannot name a value: use a letter, then up to 63 letters, digits, _ or -");
        }
        if (width < 0 || width > MAX_TABLE_WIDTH) {
            throw new InvalidInputException(name + " has " + width + " bits; the limit is " + MAX_TABLE_WIDTH);
        }
        if (format == Format.BYTES && width % 8 != 0) {
            throw new InvalidInputException(name + " has " + width + " bits, which is not a whole number of bytes");
        }
    }

    public Port(String name, int width, Format format) {
        this(name, width, format, Optional.empty());
    }

    public static Port of(String name, Type<?> type) {
        return new Port(name, type.width(), Format.NUMBER_LSB_FIRST, Optional.of(type));
    }

    public static int totalWidth(List<Port> ports) {
        int total = 0;
        for (Port port : ports) {
            total += port.width;
        }
        return total;
    }

    /** Returns the wires for a byte string of exactly this port's size. A number is read big-endian. */
    public Bits fromBytes(byte[] bytes) {
        int expected = Bits.bytesFor(width);
        if (bytes.length != expected) {
            throw new InvalidInputException(name + " takes " + expected + " bytes, but was given " + bytes.length);
        }
        if (width % 8 != 0 && (bytes[0] & 0xff) >>> (width % 8) != 0) {
            throw tooLarge();
        }
        return Bits.of(width, wire -> bytes[expected - 1 - significance(wire) / 8] >>> (significance(wire) % 8));
    }

    public Bits fromNumber(BigInteger number) {
        if (type.isPresent()) {
            return fromValue(number);
        }
        boolean signed = format == Format.SIGNED_NUMBER;
        if (number.signum() < 0 && !signed) {
            throw new InvalidInputException(name + " is unsigned, but was given a negative number");
        }
        if (number.bitLength() > (signed ? width - 1 : width)) {
            throw tooLarge();
        }
        Bits lowestFirst = Bits.ofNumber(width, number);
        return format.lowestBitFirst() ? lowestFirst : Bits.of(width, wire -> lowestFirst.get(significance(wire)));
    }

    /** Returns the wires for a Java value, as {@link Types} lists them. */
    public Bits fromValue(@Nullable Object value) {
        try {
            return valueType().encode(value);
        } catch (InvalidInputException e) {
            throw new InvalidInputException("the value of " + name + " " + e.getMessage(), e);
        }
    }

    public @Nullable Object toValue(Bits wires) {
        return valueType().decode(wires);
    }

    /** Checks bits that are already in wire order. */
    public Bits fromBits(Bits bits) {
        if (bits.length() != width) {
            throw new InvalidInputException(name + " takes " + width + " bits, but was given " + bits.length());
        }
        return bits;
    }

    public byte[] toBytes(Bits wires) {
        if (format.lowestBitFirst()) {
            return wires.slice(0, width).toBigEndian();
        }
        byte[] bytes = new byte[Bits.bytesFor(width)];
        for (int wire = 0; wire < width; wire++) {
            bytes[bytes.length - 1 - significance(wire) / 8] |= (byte) (wires.get(wire) << (significance(wire) % 8));
        }
        return bytes;
    }

    public BigInteger toNumber(Bits wires) {
        BigInteger unsigned = new BigInteger(1, toBytes(wires));
        boolean signed = format == Format.SIGNED_NUMBER && width > 0;
        return signed ? unsigned.subtract(unsigned.shiftRight(width - 1).shiftLeft(width)) : unsigned;
    }

    private Type<?> valueType() {
        return type.orElseGet(() -> new PlainType<>(format, width));
    }

    private int significance(int wire) {
        return format.lowestBitFirst() ? wire : width - 1 - wire;
    }

    private InvalidInputException tooLarge() {
        return new InvalidInputException(name + " was given a number that does not fit in its " + width + " bits");
    }
}
