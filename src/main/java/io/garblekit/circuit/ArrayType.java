package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** So many values of one type, one after the other. */
public record ArrayType<S extends Signal<S>>(Type<S> element, int length) implements Type<ValueArray<S>> {
    public ArrayType {
        InvalidInputException.unless(
                length >= 1 && (long) length * element.width() <= Port.MAX_WIDTH,
                "an array has at least one value, and at most " + Port.MAX_WIDTH + " bits");
    }

    @Override
    public int width() {
        return length * element.width();
    }

    @Override
    public Bits encode(@Nullable Object value) {
        List<?> values = Types.require(List.class, value, "a list");
        InvalidInputException.unless(
                values.size() == length, "has " + values.size() + " elements, and needs " + length);
        return Bits.concat(values.stream().map(element::encode).toList());
    }

    @Override
    public List<@Nullable Object> decode(Bits wires) {
        return IntStream.range(0, length)
                .<@Nullable Object>mapToObj(i -> element.decode(wires.slice(i * element.width(), element.width())))
                .toList();
    }

    @Override
    public ValueArray<S> on(Wires wires) {
        return new ValueArray<>(this, wires);
    }

    @Override
    public Wire isValid(Wires wires) {
        return Wires.of(length, i -> element.isValid(partOf(wires, i))).not().isZero();
    }

    @Override
    public Wires orderOf(Wires wires) {
        return Wires.concat(IntStream.range(0, length)
                .mapToObj(i -> element.orderOf(partOf(wires, length - 1 - i)))
                .toList());
    }

    @Internal
    @Override
    public BigInteger size() {
        return element.size().pow(length);
    }

    @Internal
    @Override
    public List<@Nullable Object> valueAt(int rank) {
        List<@Nullable Object> values = new ArrayList<>();
        BigInteger left = BigInteger.valueOf(rank);
        while (values.size() < length) {
            values.add(element.valueAt(left.mod(element.size()).intValue()));
            left = left.divide(element.size());
        }
        Collections.reverse(values);
        return values;
    }

    @Override
    public String toString() {
        return element + "[" + length + "]";
    }

    Wires partOf(Wires wires, int index) {
        return wires.slice(index * element.width(), element.width());
    }
}
