package io.garblekit.circuit.file;

import io.garblekit.circuit.Port;
import io.garblekit.circuit.hardware.Design;
import io.garblekit.circuit.hardware.Gate;
import io.garblekit.circuit.hardware.Place;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads AIGER 1.9 (Biere, Heljanko and Wieringa, 2011), as text or binary. A literal is twice its variable, plus one if negated. */
final class AigerReader {
    private static final Pattern SYMBOL = Pattern.compile("([ilo])(\\d{1,9})");

    /** AND gates by their operands' negations. */
    private static final List<Gate> ANDS = List.of(Gate.AND, Gate.OR_NOT.negated(), Gate.AND_NOT, Gate.OR.negated());

    /** An input, latch or output. */
    private record Named(Place place, int net) {}

    private final Lines lines;
    private final Design design;
    private final Map<String, String> symbols = new HashMap<>();
    private int variables;

    AigerReader(Lines lines) {
        this.lines = lines;
        this.design = new Design(lines.place(0));
    }

    Design read() throws IOException {
        Lines.Line header = line("the header", 6, 10);
        boolean binary = header.words().get(0).equals("aig");
        variables = lines.number(header, 1, "the highest variable", CircuitFiles.MAX_WIRES - 1);
        int inputCount = lines.number(header, 2, "the number of inputs", Math.min(variables, Port.MAX_WIDTH));
        int latchCount =
                lines.number(header, 3, "the number of latches", Math.min(variables, Port.MAX_WIDTH) - inputCount);
        int outputCount = lines.number(header, 4, "the number of outputs", Port.MAX_WIDTH);
        int andCount = lines.number(header, 5, "the number of AND gates", variables - inputCount - latchCount);
        if (!header.words().stream().skip(6).allMatch("0"::equals)) {
            throw lines.error(
                    header, "it has properties or constraints for a model checker, which a circuit cannot have");
        }

        List<Named> inputs = new ArrayList<>();
        for (int i = 0; i < inputCount; i++) {
            Lines.Line line = binary ? header : line("an input", 1, 1);
            inputs.add(new Named(placeOf(line), binary ? net(i + 1) : defined(line)));
        }
        List<Named> latches = new ArrayList<>();
        for (int i = 0; i < latchCount; i++) {
            latches.add(latch(binary ? OptionalInt.of(inputCount + i + 1) : OptionalInt.empty()));
        }
        List<Named> outputs = new ArrayList<>();
        for (int i = 0; i < outputCount; i++) {
            Lines.Line line = line("an output", 1, 1);
            outputs.add(new Named(placeOf(line), valueOf(line, 0)));
        }
        for (int i = 0; i < andCount; i++) {
            if (binary) {
                binaryAnd(inputCount + latchCount + i + 1);
            } else {
                Lines.Line line = line("an AND gate", 3, 3);
                and(placeOf(line), defined(line), literal(line, 1), literal(line, 2));
            }
        }

        readSymbols(Map.of("i", inputs, "l", latches, "o", outputs));
        terminals(inputs, "i", "in0").forEach(design::input);
        terminals(outputs, "o", "out0").forEach(design::output);
        return design;
    }

    /** A binary file leaves out the latch's own literal. One that starts as itself has no initial value. */
    private Named latch(OptionalInt variable) throws IOException {
        int next = variable.isPresent() ? 0 : 1;
        Lines.Line line = line("a latch", next + 1, next + 2);
        int state = variable.isPresent() ? net(variable.getAsInt()) : defined(line);
        design.flipFlop(new Design.FlipFlop(placeOf(line), valueOf(line, next), state, state, Design.NONE, true));
        int initial = line.words().size() > next + 1 ? literal(line, next + 1) : 0;
        if (initial <= 1) {
            design.startsAs(state, initial == 0 ? Design.ZERO : Design.ONE);
        } else if (initial % 2 != 0 || net(initial / 2) != state) {
            throw lines.error(line, "a latch starts as 0, as 1, or as itself");
        }
        return new Named(placeOf(line), state);
    }

    private void binaryAnd(int variable) throws IOException {
        int left = 2 * variable - difference(variable, 2 * variable);
        and(lines.place(0), net(variable), left, left - difference(variable, left));
    }

    /** It has seven bits in each byte, lowest first, and the eighth says that more follow. */
    private int difference(int variable, int most) throws IOException {
        long value = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            int next = lines.nextChar();
            if (next < 0) {
                throw lines.error("the file ends in the AND gate of variable " + variable);
            }
            value |= (long) (next & 0x7f) << shift;
            if (next < 0x80 && value <= most) {
                return (int) value;
            } else if (next < 0x80) {
                break;
            }
        }
        throw lines.error("the AND gate of variable " + variable + " has an operand below 0");
    }

    private void and(Place place, int result, int left, int right) {
        design.gate(place, ANDS.get(left % 2 + 2 * (right % 2)), result, net(left / 2), net(right / 2));
    }

    /** A line with only {@code c} starts the comments. */
    private void readSymbols(Map<String, List<Named>> kinds) throws IOException {
        for (Lines.Line line = lines.next();
                line != null && !line.words().get(0).equals("c");
                line = lines.next()) {
            Matcher symbol = SYMBOL.matcher(line.words().get(0));
            List<Named> all = symbol.matches() ? kinds.getOrDefault(symbol.group(1), List.of()) : List.of();
            if (all.isEmpty()
                    || Integer.parseInt(symbol.group(2)) >= all.size()
                    || line.words().size() < 2) {
                throw lines.error(
                        line,
                        "after the gates that the header declares, expected the name of an input, latch or output, but found "
                                + Lines.quote(String.join(" ", line.words())));
            }
            int position = Integer.parseInt(symbol.group(2));
            String name = String.join(" ", line.words().subList(1, line.words().size()));
            symbols.put(symbol.group(1) + position, name);
            design.rename(all.get(position).net(), name);
        }
    }

    /** The bits without a name make one value. */
    private List<Design.Terminal> terminals(List<Named> bits, String kind, String unnamed) {
        List<Design.Terminal> terminals = new ArrayList<>();
        int unnamedBits = 0;
        for (Named bit : bits) {
            String symbol = symbols.get(kind + terminals.size());
            String name = symbol != null ? symbol : unnamed + "[" + unnamedBits++ + "]";
            terminals.add(new Design.Terminal(bit.place(), name, new int[] {bit.net()}, false));
        }
        return terminals;
    }

    private int valueOf(Lines.Line line, int index) {
        int literal = literal(line, index);
        if (literal % 2 == 0) {
            return net(literal / 2);
        }
        int negated = design.newNet(literal);
        design.gate(placeOf(line), Gate.NOT, negated, net(literal / 2));
        return negated;
    }

    private int defined(Lines.Line line) {
        int literal = literal(line, 0);
        placeOf(line)
                .require(
                        literal % 2 == 0, () -> "the literal " + literal + " is negated, so the line cannot define it");
        return net(literal / 2);
    }

    private int literal(Lines.Line line, int index) {
        return lines.number(line, index, "a literal", 2 * variables + 1);
    }

    private int net(int variable) {
        return variable == 0 ? Design.ZERO : design.net(2 * variable);
    }

    private Lines.Line line(String meaning, int fewest, int most) throws IOException {
        Lines.Line line = lines.next();
        if (line == null) {
            throw lines.errorAtEnd("the file ends where " + meaning + " is due");
        }
        int words = line.words().size();
        placeOf(line)
                .require(
                        words >= fewest && words <= most,
                        () -> meaning + " has " + (fewest == most ? "" : fewest + " to ") + most + " word(s), not "
                                + words);
        return line;
    }

    private Place placeOf(Lines.Line line) {
        return lines.place(line.number());
    }
}
