package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;

/** Bytes in a circuit that is being built. Their wires are in order, each byte with its highest bit first. */
public final class ByteString implements Signal<ByteString> {
    private final CircuitBuilder builder;
    private final Wires wires;

    ByteString(CircuitBuilder builder, Wires wires) {
        if (wires.width() % 8 != 0) {
            throw new InvalidInputException(wires.width() + " bits are not a whole number of bytes");
        }
        this.builder = builder;
        this.wires = wires;
    }

    @Override
    public Wires wires() {
        return wires;
    }

    @Override
    public ByteString with(Wires other) {
        return new ByteString(other.width() > 0 ? other.get(0).builder : builder, other);
    }

    public int length() {
        return wires.width() / 8;
    }

    public UInt get(int index) {
        return slice(index, 1).toUnsigned();
    }

    public ByteString slice(int from, int count) {
        return with(wires.slice(8 * from, 8 * count));
    }

    public ByteString append(ByteString tail) {
        return with(wires.append(tail.wires));
    }

    /** Returns the bytes in the opposite order, to change between big-endian and little-endian. */
    public ByteString reverse() {
        return with(Wires.of(wires.width(), i -> wires.get(8 * (length() - 1 - i / 8) + i % 8)));
    }

    public ByteString xor(ByteString other) {
        return with(wires.xor(other.wires));
    }

    public Wire equalTo(ByteString other) {
        return length() != other.length() || length() == 0
                ? builder.constant(length() == other.length())
                : xor(other).wires.isZero();
    }

    /** Returns the bytes as a big-endian number. */
    public UInt toUnsigned() {
        return wires.reverse().asUnsigned();
    }
}
