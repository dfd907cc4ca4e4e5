package io.garblekit.circuit.file;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Segment;
import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.function.Uncheck;

/** Writes a circuit as Bristol Fashion with XOR, AND and INV gates only, which every reader knows. */
public final class BristolWriter {
    private BristolWriter() {}

    public static void write(Circuit circuit, Writer out) throws IOException {
        CompiledCircuit compiled = circuit.compiled();
        if (compiled.inputBits() == 0) {
            throw new InvalidInputException("a circuit without inputs cannot be written as Bristol Fashion");
        }
        requireWithinLimit(compiled.ands() + compiled.xors());
        // The header needs the number of gates, which only a dry run can tell.
        int wires = new Gates(Writer.nullWriter()).writeAll(compiled);
        requireWithinLimit(wires);
        out.write((wires - compiled.inputBits()) + " " + wires + "\n");
        out.write(widths(circuit.inputs()) + widths(circuit.outputs()) + "\n");
        try {
            new Gates(out).writeAll(compiled);
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static void requireWithinLimit(long wires) {
        if (wires > CircuitFiles.MAX_WIRES) {
            throw new InvalidInputException("a circuit file may have at most " + CircuitFiles.MAX_WIRES
                    + " wires, and this circuit needs more");
        }
    }

    private static String widths(List<Port> ports) {
        return ports.stream().map(port -> " " + port.width()).collect(Collectors.joining("", "" + ports.size(), "\n"));
    }

    private static final class Gates implements Segment.Visitor {
        private final Writer text;
        private final Map<Integer, Integer> wireInSlot = new HashMap<>();
        private int wires;

        Gates(Writer text) {
            this.text = text;
        }

        /** Returns the number of wires. */
        int writeAll(CompiledCircuit circuit) {
            while (wires < circuit.inputBits()) {
                wireInSlot.put(circuit.firstInputSlot() + wires, wires++);
            }
            int zero = gate("2 1 0 0", "XOR");
            wireInSlot.put(Segment.FALSE_SLOT, zero);
            wireInSlot.put(Segment.TRUE_SLOT, gate("1 1 " + zero, "INV"));
            // A compiled circuit ends by copying its outputs in order, so they become the highest wires.
            circuit.forEachSegment(segment -> segment.accept(this));
            return wires;
        }

        @Override
        public void xor(int a, int b, int out) {
            wireInSlot.put(out, gate("2 1 " + wire(a, 0) + " " + wire(b, 0), "XOR"));
        }

        @Override
        public void and(int a, int b, int out, int negations, int position) {
            wireInSlot.put(out, gate("2 1 " + wire(a, negations & 1) + " " + wire(b, negations & 2), "AND"));
        }

        private int wire(int slot, int negated) {
            int wire = requireNonNull(wireInSlot.get(slot));
            return negated == 0 ? wire : gate("1 1 " + wire, "INV");
        }

        private int gate(String countsAndInputs, String name) {
            Uncheck.run(() -> text.write(countsAndInputs + " " + wires + " " + name + "\n"));
            return wires++;
        }
    }
}
