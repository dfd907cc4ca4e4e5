package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Text in a circuit that is being built. Comparisons are exact: case, accents and spaces all count. */
public final class Text implements Typed<Text> {
    /** The circuits that change the case of one unit take a moment to build. */
    private static final Map<TextChange, Circuit> CASE_CIRCUITS = new ConcurrentHashMap<>();

    private final TextType type;
    private final Wires wires;

    Text(TextType type, Wires wires) {
        if (wires.width() != type.width()) {
            throw new InvalidInputException("this text has " + type.width() + " wires, not " + wires.width());
        }
        this.type = type;
        this.wires = wires;
    }

    @Override
    public TextType type() {
        return type;
    }

    @Override
    public Wires wires() {
        return wires;
    }

    public Wire equalTo(Text other) {
        Type<Text> both = type.union(other.type);
        return both.convert(this).wires.xor(both.convert(other).wires).isZero();
    }

    public Wire equalTo(String text) {
        return equalTo(builder().constant(text));
    }

    public Wire lessThan(Text other) {
        Type<Text> both = type.union(other.type);
        return both.convert(this)
                .wires
                .asUnsigned()
                .lessThan(both.convert(other).wires.asUnsigned());
    }

    public Text lower() {
        return changed(TextChange.LOWER);
    }

    public Text upper() {
        return changed(TextChange.UPPER);
    }

    /** Removes the spaces at both ends. */
    public Text trim() {
        return changed(TextChange.TRIM);
    }

    /** Returns the same text, or null if it is longer than this. */
    public Maybe<Text> within(int length) {
        if (length >= type.length()) {
            return Maybe.of(this);
        }
        Text free = in(Types.text(type.length()));
        Wires kept = free.wires.slice((type.length() - length) * Character.SIZE, length * Character.SIZE);
        return Maybe.of(type.isFree() ? Types.text(length).on(kept) : this)
                .nullIf(free.unit(length).isZero().not());
    }

    @Internal
    public Text changed(TextChange change) {
        if (!type.isFree()) {
            return lookUp(Types.oneOf(type.choices().stream().map(change::apply).toList()), change::apply);
        }
        if (change == TextChange.TRIM) {
            return withoutLeadingSpaces().withoutTrailingSpaces();
        }
        Circuit ofUnit = CASE_CIRCUITS.computeIfAbsent(change, Text::caseCircuit);
        return ofUnits(index -> builder().call(ofUnit, unit(index)));
    }

    Text in(TextType wider) {
        if (wider.equals(type)) {
            return this;
        }
        return type.isFree()
                ? wider.on(wires.shiftedUp(wider.width() - type.width()))
                : lookUp(wider, UnaryOperator.identity());
    }

    Wires unit(int index) {
        return wires.slice((type.length() - 1 - index) * Character.SIZE, Character.SIZE);
    }

    private Text lookUp(TextType target, UnaryOperator<String> change) {
        List<Wire> isChoice = type.choices().size() == 1
                ? List.of(builder().constant(true))
                : Arithmetic.oneHot(wires, type.choices().size());
        Wires result = builder().zeros(target.width());
        for (int choice = 0; choice < isChoice.size(); choice++) {
            result = result.xor(builder()
                    .constant(target, change.apply(type.choices().get(choice)))
                    .wires
                    .and(isChoice.get(choice)));
        }
        return target.on(result);
    }

    private Text withoutLeadingSpaces() {
        Wires text = wires;
        for (int units = Integer.highestOneBit(type.length()); units > 0; units /= 2) {
            Wires spaces = builder().constant(Types.text(units), " ".repeat(units)).wires;
            Wire startsSo = text.slice(text.width() - spaces.width(), spaces.width())
                    .xor(spaces)
                    .isZero();
            text = startsSo.select(text.shiftedUp(spaces.width()).slice(0, text.width()), text);
        }
        return type.on(text);
    }

    private Text withoutTrailingSpaces() {
        Wire[] isKept = new Wire[type.length()];
        Wire isBlankFromHere = builder().constant(true);
        for (int index = type.length() - 1; index >= 0; index--) {
            isBlankFromHere = isBlankFromHere.and(
                    unit(index).isZero().xor(unit(index).asUnsigned().equalTo(' ')));
            isKept[index] = isBlankFromHere.not();
        }
        return ofUnits(index -> unit(index).and(isKept[index]));
    }

    private Text ofUnits(IntFunction<Wires> unitAt) {
        return type.on(Wires.concat(IntStream.range(0, type.length())
                .mapToObj(i -> unitAt.apply(type.length() - 1 - i))
                .toList()));
    }

    /** Few units change, and most in regular runs, so the builder shares nearly all of this look-up. */
    private static Circuit caseCircuit(TextChange change) {
        CircuitBuilder builder = new CircuitBuilder();
        UInt unit = builder.unsigned("unit", Character.SIZE);
        Map<Integer, UInt> differences = new HashMap<>();
        List<UInt> table = IntStream.rangeClosed(0, Character.MAX_VALUE)
                .mapToObj(each -> differences.computeIfAbsent(each ^ change.caseOf((char) each), unit::constant))
                .toList();
        return builder.output("changed", unit.xor(unit.lookUp(table))).build();
    }

    private CircuitBuilder builder() {
        return wires.get(0).builder;
    }
}
