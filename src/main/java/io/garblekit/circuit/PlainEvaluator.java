package io.garblekit.circuit;

import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.util.Arrays;

/** Runs a compiled circuit on bits in the clear. No branch or address depends on a bit. */
final class PlainEvaluator implements Segment.Visitor {
    private final byte[] slots;

    private PlainEvaluator(int slots) {
        this.slots = new byte[slots];
        this.slots[Segment.TRUE_SLOT] = 1;
    }

    static Bits evaluate(CompiledCircuit circuit, Bits inputs) {
        if (inputs.length() != circuit.inputBits()) {
            throw new InvalidInputException(
                    "the circuit takes " + circuit.inputBits() + " bits, but was given " + inputs.length());
        }
        PlainEvaluator evaluator = new PlainEvaluator(circuit.slots());
        for (int i = 0; i < inputs.length(); i++) {
            evaluator.slots[circuit.firstInputSlot() + i] = (byte) inputs.get(i);
        }
        circuit.forEachSegment(segment -> segment.accept(evaluator));
        Bits outputs = Bits.of(circuit.outputBits(), i -> evaluator.slots[circuit.firstOutputSlot() + i]);
        Arrays.fill(evaluator.slots, (byte) 0);
        return outputs;
    }

    @Override
    public void xor(int a, int b, int out) {
        slots[out] = (byte) (slots[a] ^ slots[b]);
    }

    @Override
    public void and(int a, int b, int out, int negations, int position) {
        slots[out] = (byte) ((slots[a] ^ (negations & 1)) & (slots[b] ^ (negations >>> 1)));
    }
}
