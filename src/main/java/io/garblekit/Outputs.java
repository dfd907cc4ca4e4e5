package io.garblekit;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one party learned from one execution. {@link #toString} never shows the values. */
public final class Outputs {
    private final List<Port> ports;
    private final Bits wires;
    private final Map<String, Hidden> hidden;

    /** The wires are those of the ports, in order. */
    public Outputs(List<Port> ports, Bits wires) {
        this(ports, wires, Map.of());
    }

    Outputs(List<Port> ports, Bits wires, Map<String, Hidden> hidden) {
        if (wires.length() != Port.totalWidth(ports)) {
            throw new IllegalArgumentException("the ports have " + Port.totalWidth(ports) + " wires");
        }
        this.ports = List.copyOf(ports);
        this.wires = wires;
        this.hidden = hidden;
    }

    /** Returns the outputs that this party is owed. Reading any other throws. */
    public List<Port> ports() {
        return ports;
    }

    /** Returns the output's bytes. A number comes big-endian. */
    public byte[] bytes(String name) {
        return ports.get(indexOf(name)).toBytes(bits(name));
    }

    public BigInteger number(String name) {
        Port port = ports.get(indexOf(name));
        port.type().ifPresent(type -> {
            throw new InvalidInputException(
                    "the output " + name + " is of the type " + type + "; read it with value()");
        });
        return port.toNumber(bits(name));
    }

    /** Returns the output as the Java value of its type, as {@link io.garblekit.circuit.Types} lists them. */
    public @Nullable Object value(String name) {
        return ports.get(indexOf(name)).toValue(bits(name));
    }

    /** Returns the bits in wire order. */
    public Bits bits(String name) {
        int index = indexOf(name);
        return wires.slice(
                Port.totalWidth(ports.subList(0, index)), ports.get(index).width());
    }

    /** Returns the handle to a hidden output. */
    public Hidden hidden(String name) {
        Hidden handle = hidden.get(name);
        if (handle == null) {
            throw new InvalidInputException("there is no hidden output '" + name + "'; the job has " + hidden.keySet());
        }
        return handle;
    }

    @Override
    public String toString() {
        return "Outputs" + names();
    }

    private int indexOf(String name) {
        for (int index = 0; index < ports.size(); index++) {
            if (ports.get(index).name().equals(name)) {
                return index;
            }
        }
        throw new InvalidInputException("this party is not owed an output '" + name + "'; it is owed " + names());
    }

    private List<String> names() {
        return ports.stream().map(Port::name).toList();
    }
}
