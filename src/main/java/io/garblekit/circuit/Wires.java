package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** An immutable row of wires. */
public final class Wires implements Signal<Wires> {
    private final List<Wire> wires;

    private Wires(List<Wire> wires) {
        this.wires = wires;
    }

    public static Wires of(Wire... wires) {
        return new Wires(List.of(wires));
    }

    public static Wires of(int width, IntFunction<Wire> wireAt) {
        return new Wires(IntStream.range(0, width).mapToObj(wireAt).toList());
    }

    public static Wires concat(List<Wires> parts) {
        return new Wires(parts.stream().flatMap(part -> part.wires.stream()).toList());
    }

    @Override
    public Wires wires() {
        return this;
    }

    @Override
    public Wires with(Wires other) {
        return other;
    }

    public int width() {
        return wires.size();
    }

    public Wire get(int index) {
        if (index < 0 || index >= width()) {
            throw new InvalidInputException("there is no wire " + index + " in a row of " + width());
        }
        return wires.get(index);
    }

    public Wire last() {
        return get(width() - 1);
    }

    public Wires slice(int from, int count) {
        if (from < 0 || count < 0 || count > width() - from) {
            throw new InvalidInputException(count + " wires from wire " + from + " on lie outside a row of " + width());
        }
        return new Wires(wires.subList(from, from + count));
    }

    public Wires append(Wires tail) {
        return concat(List.of(this, tail));
    }

    public Wires reverse() {
        return of(width(), i -> get(width() - 1 - i));
    }

    public Wires xor(Wires other) {
        return pairwise(other, Wire::xor);
    }

    public Wires and(Wires other) {
        return pairwise(other, Wire::and);
    }

    public Wires or(Wires other) {
        return pairwise(other, Wire::or);
    }

    public Wires not() {
        return of(width(), i -> get(i).not());
    }

    public Wires and(Wire condition) {
        return of(width(), i -> get(i).and(condition));
    }

    /** Returns whether no wire is set, by a balanced tree of AND gates. It needs at least one wire. */
    public Wire isZero() {
        if (width() <= 1) {
            return get(0).not();
        }
        int half = width() / 2;
        return slice(0, half).isZero().and(slice(half, width() - half).isZero());
    }

    /** Drops the last wires, or adds zeros there. It needs at least one wire. */
    Wires resized(int width) {
        return width <= width() ? slice(0, width) : append(get(0).builder.zeros(width - width()));
    }

    /** Puts so many zeros first, which multiplies a number by a power of two. */
    Wires shiftedUp(int count) {
        return get(0).builder.zeros(count).append(this);
    }

    Wires withLastInverted() {
        return slice(0, width() - 1).append(of(last().not()));
    }

    /** Returns how many wires are set, in just enough bits. */
    public UInt bitCount() {
        return Arithmetic.bitCount(this).asUnsigned();
    }

    /** The first wire is the lowest bit. */
    public UInt asUnsigned() {
        return new UInt(this);
    }

    public SInt asSigned() {
        return new SInt(this);
    }

    private Wires pairwise(Wires other, BiFunction<Wire, Wire, Wire> gate) {
        if (other.width() != width()) {
            throw new InvalidInputException("cannot combine " + width() + " wires with " + other.width());
        }
        return of(width(), i -> gate.apply(get(i), other.get(i)));
    }
}
