package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds a circuit from ordinary-looking Java on bits, byte strings, integers and other {@link Types}. It folds constants and NOT gates, shares equal gates, and drops those that no output
 * needs. Subcircuits stay symbolic, so a call costs memory for its arguments only.
 */
public final class CircuitBuilder {
    /** The most wires that one circuit may have outside its subcircuits. */
    @Internal
    public static final int MAX_WIRES = Netlist.MAX_NODES;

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
        return input(new Port(name, width, format));
    }

    /** Declares an input of any type. Wires that stand for none of its values, which only a cheater gives, count as the lowest value. */
    public <S extends Signal<S>> S input(String name, Type<S> type) {
        Wires wires = input(Port.of(name, type));
        return type.on(type.isValid(wires)
                .select(wires, constant(type, type.valueAt(0)).wires()));
    }

    /** Declares the input, and returns its bare wires, which it does not check. */
    @Internal
    public Wires input(Port port) {
        declare(inputs, port, netlist.inputs.size(), "inputs");
        return Wires.of(port.width(), unused -> new Wire(this, netlist.input()));
    }

    /** Comes out as bytes, a signed or an unsigned number, or a {@link Typed} value, as its class says. */
    public CircuitBuilder output(String name, Signal<?> value) {
        if (value instanceof Typed<?> typed) {
            return output(Port.of(name, typed.type()), value.wires());
        }
        Port.Format numeric = value instanceof SInt ? Port.Format.SIGNED_NUMBER : Port.Format.NUMBER_LSB_FIRST;
        return output(name, value.wires(), value instanceof ByteString ? Port.Format.BYTES : numeric);
    }

    public CircuitBuilder output(String name, Wires wires, Port.Format format) {
        return output(new Port(name, wires.width(), format), wires);
    }

    @Internal
    public CircuitBuilder output(Port port, Wires wires) {
        int[] literals = wires.literalsIn(this);
        declare(outputs, port, netlist.outputs.size(), "outputs");
        Arrays.stream(literals).forEach(netlist.outputs::add);
        return this;
    }

    public Wire constant(boolean value) {
        return new Wire(this, value ? Netlist.TRUE : Netlist.FALSE);
    }

    public ByteString constant(byte[] bytes) {
        return bytesOf(Wires.of(8 * bytes.length, i -> constant(((bytes[i / 8] >>> (7 - i % 8)) & 1) == 1)));
    }

    public <S extends Signal<S>> S constant(Type<S> type, @Nullable Object value) {
        Bits bits = Port.of("constant", type).fromValue(value);
        return type.on(Wires.of(bits.length(), i -> constant(bits.get(i) == 1)));
    }

    /** Returns the number in the narrowest type that holds it. */
    public Decimal constant(BigDecimal number) {
        BigDecimal plain = number.scale() < 0 ? new BigDecimal(DecimalType.unscaled(number, 0)) : number;
        return constant(new DecimalType(plain.unscaledValue(), plain.unscaledValue(), plain.scale()), plain);
    }

    public Text constant(String text) {
        return constant(Types.oneOf(List.of(text)), text);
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
        int first = netlist.call(callee, arguments.literalsIn(this), times);
        return Wires.of(callee.outputBits(), i -> new Wire(this, Netlist.literal(first + i)));
    }

    @Internal
    public boolean isFull() {
        return netlist.size() == MAX_WIRES;
    }

    public Circuit build() {
        return compile(netlist);
    }

    /** Builds the same function with fewer AND gates, if it finds any. The circuit must call no other. */
    @Internal
    public Circuit buildRewritten() {
        if (!netlist.calls.isEmpty()) {
            throw new IllegalStateException("a circuit with calls cannot be rewritten");
        }
        return compile(AndRewriter.reduce(netlist));
    }

    private Circuit compile(Netlist gates) {
        return new Circuit(List.copyOf(inputs.values()), List.copyOf(outputs.values()), CircuitCompiler.compile(gates));
    }

    Netlist netlist() {
        return netlist;
    }

    int literalOf(Wire wire) {
        requireOwn(wire);
        return wire.literal;
    }

    void requireOwn(Wire wire) {
        InvalidInputException.unless(
                wire.builder == this, "the wire belongs to another builder; use call() to join two circuits");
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
