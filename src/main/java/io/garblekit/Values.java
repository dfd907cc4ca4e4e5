package io.garblekit;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.Port;
import io.garblekit.engine.HiddenValue;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Named values for the inputs of one execution. It is immutable, and {@link #toString} never shows the values. */
public final class Values {
    private static final Values NONE = new Values(Map.of(), Map.of());

    private final Map<String, Function<Port, Bits>> values;

    private final Map<String, Hidden> hidden;

    private Values(Map<String, Function<Port, Bits>> values, Map<String, Hidden> hidden) {
        this.hidden = hidden;
        this.values = values;
    }

    /** Returns no values, for a party without inputs. */
    public static Values none() {
        return NONE;
    }

    public static Values of(String name, byte[] bytes) {
        return NONE.and(name, bytes);
    }

    public static Values of(String name, long number) {
        return NONE.and(name, number);
    }

    public static Values of(String name, BigInteger number) {
        return NONE.and(name, number);
    }

    public static Values of(String name, Bits wires) {
        return NONE.and(name, wires);
    }

    public static Values of(String name, Hidden value) {
        return NONE.and(name, value);
    }

    /** Returns one value of any of the {@link io.garblekit.circuit.Types}, such as a {@code BigDecimal}, a list or null. */
    public static Values ofValue(String name, @Nullable Object value) {
        return NONE.andValue(name, value);
    }

    public Values andValue(String name, @Nullable Object value) {
        return with(name, port -> port.fromValue(value));
    }

    /** Exactly as many bytes as the input has. For a number they are big-endian. */
    public Values and(String name, byte[] bytes) {
        byte[] copy = bytes.clone();
        return with(name, port -> port.fromBytes(copy));
    }

    public Values and(String name, long number) {
        return and(name, BigInteger.valueOf(number));
    }

    public Values and(String name, BigInteger number) {
        return with(name, port -> port.fromNumber(number));
    }

    /** Returns these values with one more, which is given as bits in wire order. */
    public Values and(String name, Bits wires) {
        return with(name, port -> port.fromBits(wires));
    }

    public Values and(String name, Hidden value) {
        requireNew(name);
        Map<String, Hidden> more = new LinkedHashMap<>(hidden);
        more.put(name, value);
        return new Values(values, more);
    }

    /** Returns the wires of exactly these ports, in order. {@code giver} names in errors who should give them. */
    public Bits toWires(List<Port> ports, String giver) {
        List<Bits> wires = new ArrayList<>(ports.size());
        for (Port port : ports) {
            Function<Port, Bits> value = values.get(port.name());
            if (value != null) {
                wires.add(value.apply(port));
            } else if (port.width() > 0) {
                requireOnly(ports, giver);
                throw new InvalidInputException("the input " + port.name() + " of " + giver + " is missing");
            }
        }
        if (wires.size() < values.size()) {
            requireOnly(ports, giver);
        }
        return Bits.concat(wires);
    }

    @Override
    public String toString() {
        return "Values" + values.keySet();
    }

    /** Returns these values as some of the inputs of these ports. */
    FixedInput toFixed(List<Port> ports, String giver) {
        Map<String, Function<Port, Bits>> completed = new LinkedHashMap<>(values);
        ports.forEach(port -> completed.putIfAbsent(port.name(), free -> Bits.zeros(free.width())));
        Bits mask = Bits.concat(ports.stream()
                .map(port -> values.containsKey(port.name()) ? Bits.ones(port.width()) : Bits.zeros(port.width()))
                .toList());
        return new FixedInput(mask, new Values(completed, hidden).toWires(ports, giver));
    }

    List<HiddenValue> toHidden(List<Port> ports) {
        if (ports.isEmpty() && hidden.isEmpty()) {
            return List.of();
        }
        List<String> expected = ports.stream().map(Port::name).toList();
        if (!hidden.keySet().equals(Set.copyOf(expected))) {
            throw new InvalidInputException(
                    "the job's hidden inputs are " + expected + ", but it was given " + hidden.keySet());
        }
        return ports.stream()
                .map(port -> requireNonNull(hidden.get(port.name())).value())
                .toList();
    }

    private void requireOnly(List<Port> ports, String giver) {
        List<String> expected = ports.stream().map(Port::name).toList();
        for (String name : values.keySet()) {
            if (!expected.contains(name)) {
                throw new InvalidInputException("'" + name + "' is not an input of " + giver + ", which has "
                        + (expected.isEmpty() ? "none" : String.join(", ", expected)));
            }
        }
    }

    private void requireNew(String name) {
        if (values.containsKey(name) || hidden.containsKey(name)) {
            throw new InvalidInputException("the input " + name + " is given twice");
        }
    }

    private Values with(String name, Function<Port, Bits> value) {
        requireNew(name);
        if (values.isEmpty()) {
            return new Values(Map.of(name, value), hidden);
        }
        Map<String, Function<Port, Bits>> more = new LinkedHashMap<>(values);
        more.put(name, value);
        return new Values(more, hidden);
    }
}
