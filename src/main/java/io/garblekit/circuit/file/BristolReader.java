package io.garblekit.circuit.file;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads old Bristol and Bristol Fashion, which has a third line of numbers in its header. */
final class BristolReader {
    private final Lines lines;
    private final CircuitBuilder builder = new CircuitBuilder();
    /** Grows with the wires that are set, whatever the header claims. */
    private final List<@Nullable Wire> wires = new ArrayList<>();

    private int wireCount;

    BristolReader(Lines lines) {
        this.lines = lines;
    }

    Circuit read(Port.Format format) throws IOException {
        Lines.Line sizes = headerLine();
        if (sizes.words().size() != 2) {
            throw lines.error(sizes, "a Bristol file starts with two numbers: its gates and its wires");
        }
        int gateCount = lines.number(sizes, 0, "the number of gates", CircuitFiles.MAX_WIRES);
        wireCount = lines.number(sizes, 1, "the number of wires", CircuitFiles.MAX_WIRES);

        Lines.Line second = headerLine();
        Lines.Line next = lines.next();
        int[] inputs;
        int[] outputs;
        if (next != null && next.words().stream().allMatch(Lines::isNumber)) {
            inputs = countedWidths(second, "inputs");
            outputs = countedWidths(next, "outputs");
            next = lines.next();
        } else if (second.words().size() == 3) {
            inputs = widths(second, 0, 2, "inputs");
            outputs = widths(second, 2, 3, "outputs");
        } else {
            throw lines.error(
                    second, "expected three widths (old Bristol), or a line of outputs next (Bristol Fashion)");
        }

        declareInputs(inputs, format, second);
        readGates(next, gateCount);
        declareOutputs(outputs, format);
        return builder.build();
    }

    private Lines.Line headerLine() throws IOException {
        Lines.Line line = lines.next();
        if (line == null) {
            throw lines.error("the file ends before its header does");
        }
        return line;
    }

    private int[] countedWidths(Lines.Line line, String kind) {
        int count = lines.number(line, 0, "the number of " + kind, Port.MAX_WIDTH);
        int given = line.words().size() - 1;
        if (count != given) {
            throw lines.error(line, "the header declares " + count + " " + kind + ", but gives " + given + " width(s)");
        }
        return widths(line, 1, count + 1, kind);
    }

    private int[] widths(Lines.Line line, int from, int to, String kind) {
        int[] widths = IntStream.range(from, to)
                .map(i -> lines.number(line, i, "a width", Port.MAX_WIDTH))
                .toArray();
        long total = Arrays.stream(widths).asLongStream().sum();
        if (total > wireCount) {
            throw lines.error(line, "the " + kind + " need " + total + " wires, but the header declares " + wireCount);
        }
        if (total > Port.MAX_WIDTH) {
            throw lines.error(line, "the " + kind + " have " + total + " bits; the limit is " + Port.MAX_WIDTH);
        }
        return widths;
    }

    private void declareInputs(int[] widths, Port.Format format, Lines.Line line) {
        int wire = 0;
        for (int i = 0; i < widths.length; i++) {
            Wires input = builder.input("in" + i, widths[i], format);
            for (int bit = 0; bit < input.width(); bit++) {
                set(wire++, input.get(bit), line);
            }
        }
    }

    private void readGates(Lines.@Nullable Line first, int gateCount) throws IOException {
        int gates = 0;
        for (Lines.Line line = first; line != null; line = lines.next()) {
            if (++gates > gateCount) {
                throw lines.error(line, "the header declares only " + gateCount + " gates");
            }
            readGate(line);
        }
        if (gates < gateCount) {
            throw lines.errorAtEnd("the header declares " + gateCount + " gates, but the file ends after " + gates);
        }
    }

    private void readGate(Lines.Line line) {
        int words = line.words().size();
        if (words < 3) {
            throw lines.error(line, "a gate is its numbers of inputs and outputs, its wires, and its name");
        }
        int ins = lines.number(line, 0, "the gate's number of inputs", CircuitFiles.MAX_WIRES);
        int outs = lines.number(line, 1, "the gate's number of outputs", CircuitFiles.MAX_WIRES);
        if (words != ins + outs + 3) {
            throw lines.error(line, "the gate needs " + (ins + outs) + " wires and a name after its two counts");
        }
        String name = line.words().get(words - 1).toUpperCase(Locale.ROOT);
        int arity = switch (name) {
            case "XOR", "AND", "MAND", "OR", "LOR" -> 2;
            case "INV", "NOT", "EQW", "EQ" -> 1;
            default ->
                throw lines.error(
                        line, "unknown gate " + Lines.quote(name) + "; use XOR, AND, OR, INV, EQ, EQW or MAND");
        };
        if (ins != arity * outs || (outs != 1 && !name.equals("MAND"))) {
            throw lines.error(line, name + " takes " + arity + " input(s) for one output, not " + ins + " for " + outs);
        }
        for (int i = 0; i < outs; i++) {
            set(wireNumber(line, 2 + ins + i), gate(name, line, 2 + i, 2 + outs + i), line);
        }
    }

    private Wire gate(String name, Lines.Line line, int a, int b) {
        return switch (name) {
            case "XOR" -> operand(line, a).xor(operand(line, b));
            case "AND", "MAND" -> operand(line, a).and(operand(line, b));
            case "OR", "LOR" -> operand(line, a).or(operand(line, b));
            case "INV", "NOT" -> operand(line, a).not();
            case "EQ" -> builder.constant(lines.number(line, a, "the constant", 1) == 1);
            default -> operand(line, a);
        };
    }

    private void declareOutputs(int[] widths, Port.Format format) {
        int first = wireCount - Arrays.stream(widths).sum();
        for (int i = 0; i < widths.length; i++) {
            int start = first;
            builder.output("out" + i, Wires.of(widths[i], bit -> outputWire(start + bit)), format);
            first += widths[i];
        }
    }

    private Wire outputWire(int number) {
        Wire wire = find(number);
        if (wire == null) {
            throw lines.errorAtEnd("no gate sets output wire " + number + "; the outputs are the highest wires");
        }
        return wire;
    }

    private Wire operand(Lines.Line line, int index) {
        int number = wireNumber(line, index);
        Wire wire = find(number);
        if (wire == null) {
            throw lines.error(line, "wire " + number + " is read before any gate sets it");
        }
        return wire;
    }

    private int wireNumber(Lines.Line line, int index) {
        return lines.number(line, index, "a wire number", wireCount - 1);
    }

    private @Nullable Wire find(int number) {
        return number < wires.size() ? wires.get(number) : null;
    }

    private void set(int number, Wire wire, Lines.Line line) {
        while (wires.size() <= number) {
            wires.add(null);
        }
        if (wires.set(number, wire) != null) {
            throw lines.error(line, "wire " + number + " is set twice, or is an input");
        }
    }
}
