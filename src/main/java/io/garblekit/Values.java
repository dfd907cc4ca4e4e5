package io.garblekit;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Named values for the inputs of one execution. Immutable, and never shown by {@link #toString}. */
public final class Values {
    private static final Values NONE = new Values(Map.of());

    private final Map<String, Function<Port, Bits>> values;

    private Values(Map<String, Function<Port, Bits>> values) {
        this.values = values;
    }

    /** For a party without inputs. */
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

    /** The bits in wire order. */
    public Values and(String name, Bits wires) {
        return with(name, port -> port.fromBits(wires));
    }

    /** The wires of exactly these ports, in order. {@code giver} names in errors who should give them. */
    public Bits toWires(List<Port> ports, String giver) {
        List<String> expected = ports.stream().map(Port::name).toList();
        for (String name : values.keySet()) {
            if (!expected.contains(name)) {
                throw new InvalidInputException("'" + name + "' is not an input of " + giver + ", which has "
                        + (expected.isEmpty() ? "none" : String.join(", ", expected)));
            }
        }
        List<Bits> wires = new ArrayList<>();
        for (Port port : ports) {
            Function<Port, Bits> value = values.get(port.name());
            if (value != null) {
                wires.add(value.apply(port));
            } else if (port.width() > 0) {
                throw new InvalidInputException("the input " + port.name() + " of " + giver + " is missing");
            }
        }
        return Bits.concat(wires);
    }

    @Override
    public String toString() {
        return "Values" + values.keySet();
    }

    private Values with(String name, Function<Port, Bits> value) {
        Map<String, Function<Port, Bits>> more = new LinkedHashMap<>(values);
        if (more.put(name, value) != null) {
            throw new InvalidInputException("the input " + name + " is given twice");
        }
        return new Values(more);
    }
}
