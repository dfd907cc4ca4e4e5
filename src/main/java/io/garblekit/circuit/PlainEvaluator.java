package io.garblekit.circuit;

import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.util.Arrays;

/** Runs a compiled circuit on bits in the clear. No branch or address depends on a bit. */
final class PlainEvaluator implements Segment.LevelVisitor {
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
        circuit.forEachSegment(evaluator::run);
        Bits outputs = Bits.of(circuit.outputBits(), i -> evaluator.slots[circuit.firstOutputSlot() + i]);
        Arrays.fill(evaluator.slots, (byte) 0);
        return outputs;
    }

    private void run(Segment segment) {
        segment.moves().forEach(move -> System.arraycopy(slots, move.from(), slots, move.to(), move.count()));
        segment.forEachLevel(this);
    }

    @Override
    public void level(int[] words, int xorWords, int ands) {
        for (int at = 0; at < xorWords; at += 3) {
            slots[words[at + 2] >>> 4] = (byte) (slots[words[at] >>> 4] ^ slots[words[at + 1] >>> 4]);
        }
        for (int at = xorWords; at < xorWords + 4 * ands; at += 4) {
            int a = slots[words[at] >>> 4] ^ (words[at + 3] & 1);
            int b = slots[words[at + 1] >>> 4] ^ (words[at + 3] >>> 1);
            slots[words[at + 2] >>> 4] = (byte) (a & b);
        }
    }
}
