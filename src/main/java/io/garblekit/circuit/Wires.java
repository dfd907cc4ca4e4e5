package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** An immutable row of wires. */
public final class Wires {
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

    public int width() {
        return wires.size();
    }

    public Wire get(int index) {
        return wires.get(index);
    }

    public Wires slice(int from, int count) {
        return new Wires(wires.subList(from, from + count));
    }

    public Wires append(Wires tail) {
        return concat(List.of(this, tail));
    }

    public Wires reverse() {
        return of(width(), i -> get(width() - 1 - i));
    }

    public Wires xor(Wires other) {
        if (other.width() != width()) {
            throw new InvalidInputException("cannot XOR " + width() + " wires with " + other.width());
        }
        return of(width(), i -> get(i).xor(other.get(i)));
    }

    public Wires and(Wire condition) {
        return of(width(), i -> get(i).and(condition));
    }

    /** Whether no wire is set, by a balanced tree of AND gates. Needs at least one wire. */
    public Wire isZero() {
        if (width() <= 1) {
            return get(0).not();
        }
        int half = width() / 2;
        return slice(0, half).isZero().and(slice(half, width() - half).isZero());
    }
}
