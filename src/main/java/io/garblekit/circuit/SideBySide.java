package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Makes one circuit of many copies of a small one, so that their gates share levels and kernel calls. */
@Internal
public final class SideBySide implements Segment.Visitor {
    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    private final Wire[] slots;

    private SideBySide(CircuitBuilder builder, int slots) {
        this.slots = new Wire[slots];
        Arrays.fill(this.slots, builder.constant(false));
        this.slots[Segment.TRUE_SLOT] = builder.constant(true);
    }

    /** Each input of the result is that input of all copies, one after another. Its outputs are those of one copy after another. */
    public static CompiledCircuit of(Circuit circuit, int copies) {
        CircuitBuilder builder = new CircuitBuilder();
        List<Wires> inputs = circuit.inputs().stream()
                .map(port -> builder.input(port.name(), copies * port.width(), FORMAT))
                .toList();
        List<Wires> outputs = IntStream.range(0, copies)
                .mapToObj(copy -> inline(
                        builder,
                        circuit.compiled(),
                        Wires.concat(inputs.stream()
                                .map(all -> all.slice(copy * all.width() / copies, all.width() / copies))
                                .toList())))
                .toList();
        return builder.output("outputs", Wires.concat(outputs), FORMAT).build().compiled();
    }

    @Override
    public void xor(int a, int b, int out) {
        slots[out] = slots[a].xor(slots[b]);
    }

    @Override
    public void and(int a, int b, int out, int negations, int position) {
        slots[out] = slots[a].xor(slots[negations & 1]).and(slots[b].xor(slots[negations >>> 1]));
    }

    private static Wires inline(CircuitBuilder builder, CompiledCircuit circuit, Wires inputs) {
        SideBySide copy = new SideBySide(builder, circuit.slots());
        for (int bit = 0; bit < inputs.width(); bit++) {
            copy.slots[circuit.firstInputSlot() + bit] = inputs.get(bit);
        }
        circuit.forEachSegment(segment -> segment.accept(copy));
        return Wires.of(circuit.outputBits(), bit -> copy.slots[circuit.firstOutputSlot() + bit]);
    }
}
