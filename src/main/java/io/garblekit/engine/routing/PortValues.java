package io.garblekit.engine.routing;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Moves between the values of named ports and one row of bits or wires. */
final class PortValues {
    private PortValues() {}

    /** Keeps the ports' order, since the order of gates made from the parts is part of the wire format. */
    static <T> Map<Port, T> split(List<Port> ports, BiFunction<Integer, Integer, T> slice) {
        Map<Port, T> parts = new LinkedHashMap<>();
        int first = 0;
        for (Port port : ports) {
            parts.put(port, slice.apply(first, port.width()));
            first += port.width();
        }
        return parts;
    }

    /** XORs the pads, which lie in the ports' order, into those ports' values. */
    static void pad(Map<Port, Wires> values, List<Port> ports, Wires pads) {
        split(ports, pads::slice).forEach((port, pad) -> values.merge(port, pad, Wires::xor));
    }

    static <T> T join(List<Port> ports, Map<Port, T> parts, Function<List<T>, T> concat) {
        return concat.apply(
                ports.stream().map(port -> requireNonNull(parts.get(port))).toList());
    }
}
