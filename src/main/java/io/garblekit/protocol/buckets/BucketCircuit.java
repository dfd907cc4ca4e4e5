package io.garblekit.protocol.buckets;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.concurrent.Lazy;
import java.util.function.BinaryOperator;

/**
 * A function of both parties' inputs, behind the gates that decode the evaluator's. Its sizes are known before it is built,
 * which takes seconds for a wide input. So a plan or a refusal builds no gates.
 */
public final class BucketCircuit {
    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    /** Adds the function's gates to a builder, given both parties' whole inputs. */
    public interface Wiring {
        Wires apply(CircuitBuilder builder, Wires garblers, Wires evaluators);
    }

    /** A function and its sizes. {@code slots} counts those of any subcircuit that it calls. */
    public record Body(long ands, int outputBits, int slots, Wiring wiring) {
        /** {@code arguments} joins the garbler's and the evaluator's wires in the circuit's order. */
        public static Body calling(Circuit circuit, BinaryOperator<Wires> arguments) {
            CompiledCircuit sizes = circuit.compiled();
            return new Body(
                    sizes.ands(),
                    sizes.outputBits(),
                    sizes.slots(),
                    (builder, garblers, evaluators) -> builder.call(circuit, arguments.apply(garblers, evaluators)));
        }
    }

    private final InputLayout inputs;
    private final Body body;
    private final Lazy<CompiledCircuit> compiled = new Lazy<>(this::build);

    public BucketCircuit(InputLayout inputs, Body body) {
        this.inputs = inputs;
        this.body = body;
        if (slotsAtMost() > CompiledCircuit.MAX_SLOTS) {
            // Only the compiler can tell whether the limit is exceeded, and a plan must already refuse that.
            compiled.get();
        }
    }

    public CompiledCircuit compiled() {
        return compiled.get();
    }

    InputLayout inputs() {
        return inputs;
    }

    int inputBits() {
        return inputs.onlineBits() + inputs.offlineBits();
    }

    int outputBits() {
        return body.outputBits();
    }

    /** The decoding takes only XOR gates, and the builder drops the gates that no output needs. */
    long ands() {
        return outputBits() == 0 ? 0 : body.ands();
    }

    /** Above the subcircuits' slots lie the inputs and the outputs, and the body's results until they are copied out. */
    long slotsAtMost() {
        return Math.max(body.slots(), inputs.encoding().decoderSlotsAtMost()) + inputBits() + 2L * outputBits();
    }

    private CompiledCircuit build() {
        CircuitBuilder builder = new CircuitBuilder();
        Wires x = builder.input("x", inputs.garblerBits(), FORMAT);
        Wires correction = builder.input("correction", inputs.correctionBits(), FORMAT);
        Wires random = builder.input("random", inputs.randomBits(), FORMAT);
        Wires encoded = builder.input("encoded", inputs.encodedBits(), FORMAT);
        Wires decoded = builder.call(inputs.encoding().decoder(), encoded);
        Wires corrected = decoded.xor(correction.append(builder.zeros(decoded.width() - correction.width())));
        return builder.output("output", body.wiring().apply(builder, x.append(random), corrected), FORMAT)
                .build()
                .compiled();
    }
}
