package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Builds a circuit from ordinary-looking Java on bits, byte strings and integers. It folds constants and NOT gates, shares equal gates, and drops those that no output
 * needs. Subcircuits stay symbolic, so a call costs memory for its arguments only.
 */
public final class CircuitBuilder {
    private final Netlist netlist = new Netlist();
    private final Map<String, Port> inputs = new LinkedHashMap<>();
    private final Map<String, Port> outputs = new LinkedHashMap<>();

    public Wire bit(String name) {
        return unsigned(name, 1).bit(0);
    }

    public UInt unsigned(String name, int width) {
        return input(name, width, Port.Format.NUMBER_LSB_FIRST).asUnsigned();
    }

    public SInt signed(String name, int width) {
        return input(name, width, Port.Format.SIGNED_NUMBER).asSigned();
    }

    public ByteString bytes(String name, int length) {
        return bytesOf(input(name, Math.multiplyExact(8, length), Port.Format.BYTES));
    }

    /** Declares an input, and returns its bare wires. */
    public Wires input(String name, int width, Port.Format format) {
        declare(inputs, new Port(name, width, format), netlist.inputs.size(), "inputs");
        return Wires.of(width, unused -> new Wire(this, netlist.input()));
    }

    /** Comes out as bytes, a signed number or an unsigned number, as its type says. */
    public CircuitBuilder output(String name, Signal<?> value) {
        Port.Format numeric = value instanceof SInt ? Port.Format.SIGNED_NUMBER : Port.Format.NUMBER_LSB_FIRST;
        return output(name, value.wires(), value instanceof ByteString ? Port.Format.BYTES : numeric);
    }

    public CircuitBuilder output(String name, Wires wires, Port.Format format) {
        int[] literals = literalsOf(wires);
        declare(outputs, new Port(name, wires.width(), format), netlist.outputs.size(), "outputs");
        Arrays.stream(literals).forEach(netlist.outputs::add);
        return this;
    }

    public Wire constant(boolean value) {
        return new Wire(this, value ? Netlist.TRUE : Netlist.FALSE);
    }

    public ByteString constant(byte[] bytes) {
        return bytesOf(Wires.of(8 * bytes.length, i -> constant(((bytes[i / 8] >>> (7 - i % 8)) & 1) == 1)));
    }

    /** Every eight wires are a byte, highest bit first. */
    public ByteString bytesOf(Wires wires) {
        return new ByteString(this, wires);
    }

    public Wires zeros(int width) {
        return Wires.of(width, unused -> constant(false));
    }

    /** Runs any circuit, an imported one too, on the arguments' wires, in order, and returns its outputs' wires, in order. */
    public Wires call(Circuit subcircuit, Signal<?>... arguments) {
        return repeat(
                subcircuit,
                Wires.concat(Arrays.stream(arguments).map(Signal::wires).toList()),
                1);
    }

    /** Runs a subcircuit {@code times} times, each time on what it gave the time before. */
    public Wires repeat(Circuit subcircuit, Wires arguments, long times) {
        CompiledCircuit callee = subcircuit.compiled();
        if (arguments.width() != callee.inputBits()) {
            throw new InvalidInputException(
                    "the subcircuit takes " + callee.inputBits() + " wires, but was given " + arguments.width());
        }
        if (times < 1 || (times > 1 && callee.inputBits() != callee.outputBits())) {
            throw new InvalidInputException(
                    "a subcircuit runs at least once, and more often only if it has as many outputs as inputs");
        }
        int first = netlist.call(callee, literalsOf(arguments), times);
        return Wires.of(callee.outputBits(), i -> new Wire(this, Netlist.literal(first + i)));
    }

    public Circuit build() {
        return new Circuit(
                List.copyOf(inputs.values()), List.copyOf(outputs.values()), CircuitCompiler.compile(netlist));
    }

    Netlist netlist() {
        return netlist;
    }

    int literalOf(Wire wire) {
        InvalidInputException.unless(
                wire.builder == this, "the wire belongs to another builder; use call() to join two circuits");
        return wire.literal;
    }

    private int[] literalsOf(Wires wires) {
        return IntStream.range(0, wires.width())
                .map(i -> literalOf(wires.get(i)))
                .toArray();
    }

    private static void declare(Map<String, Port> ports, Port port, int wiresSoFar, String kind) {
        if (wiresSoFar + port.width() > Port.MAX_WIDTH) {
            throw new InvalidInputException(
                    "the circuit's " + kind + " exceed the limit of " + Port.MAX_WIDTH + " bits");
        }
        if (ports.putIfAbsent(port.name(), port) != null) {
            throw new InvalidInputException("two " + kind + " are named " + port.name());
        }
    }
}
