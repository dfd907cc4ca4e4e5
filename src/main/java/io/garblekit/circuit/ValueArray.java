package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.util.List;
import java.util.stream.IntStream;

/** Several values of one type, as one input or output of a circuit that is being built. */
public final class ValueArray<S extends Signal<S>> implements Typed<ValueArray<S>> {
    private final ArrayType<S> type;
    private final Wires wires;

    ValueArray(ArrayType<S> type, Wires wires) {
        this.type = type;
        this.wires = wires;
    }

    /** Returns an array of the narrowest type that holds all the values. */
    @SuppressWarnings("unchecked") // The union of types of one class is of that class.
    public static <S extends Signal<S>> ValueArray<S> of(List<S> values) {
        InvalidInputException.unless(!values.isEmpty(), "an array needs at least one value");
        Type<S> element = (Type<S>)
                values.stream().<Type<?>>map(Types::of).reduce(Types::union).orElseThrow();
        return Types.array(element, values.size())
                .on(Wires.concat(values.stream()
                        .map(value -> element.convert(value).wires())
                        .toList()));
    }

    @Override
    public ArrayType<S> type() {
        return type;
    }

    @Override
    public Wires wires() {
        return wires;
    }

    public S get(int index) {
        return type.element().on(type.partOf(wires, index));
    }

    public List<S> toList() {
        return IntStream.range(0, type.length()).mapToObj(this::get).toList();
    }
}
