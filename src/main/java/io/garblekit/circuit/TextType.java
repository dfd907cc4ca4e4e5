package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Text of at most {@code length} UTF-16 units. Free text has 16 wires for each, the last first, and is filled up with
 * zeros. If there are {@code choices}, which are sorted, the wires hold a place among them. Both sort as {@link String#compareTo}.
 */
public record TextType(int length, List<String> choices) implements Type<Text> {
    @Internal
    public TextType {
        choices = List.copyOf(choices);
    }

    @Override
    public int width() {
        return isFree() ? length * Character.SIZE : places().width();
    }

    @Override
    public Bits encode(@Nullable Object value) {
        String text = Types.require(String.class, value, "text");
        requireHolds(text);
        if (!isFree()) {
            return places().encode(Collections.binarySearch(choices, text));
        }
        return Bits.of(width(), wire -> {
            int index = length - 1 - wire / Character.SIZE;
            return index < text.length() ? text.charAt(index) >>> (wire % Character.SIZE) : 0;
        });
    }

    /** Refuses what {@link #encode} would. */
    @Internal
    public void requireHolds(String text) {
        if (!isFree() && Collections.binarySearch(choices, text) < 0) {
            throw new InvalidInputException("is not " + this);
        }
        if (text.length() > length) {
            throw new InvalidInputException("has " + text.length() + " characters, and at most " + length + " fit");
        }
        InvalidInputException.unless(text.indexOf(0) < 0, "has the character 0, which no text may have");
    }

    @Override
    public String decode(Bits wires) {
        if (!isFree()) {
            return choices.get(Math.min(choices.size() - 1, wires.toNumber().intValue()));
        }
        StringBuilder text = new StringBuilder();
        for (int index = length - 1; index >= 0; index--) {
            text.append((char) wires.slice(index * Character.SIZE, Character.SIZE)
                    .toNumber()
                    .intValue());
        }
        int end = text.indexOf("\0");
        return end < 0 ? text.toString() : text.substring(0, end);
    }

    @Override
    public Text on(Wires wires) {
        return new Text(this, wires);
    }

    @Override
    public Wire isValid(Wires wires) {
        if (!isFree()) {
            return places().isValid(wires);
        }
        Text text = on(wires);
        Wire valid = wires.get(0).builder.constant(true);
        for (int index = 1; index < length; index++) {
            valid = valid.and(
                    text.unit(index - 1).isZero().not().or(text.unit(index).isZero()));
        }
        return valid;
    }

    @Internal
    @Override
    public BigInteger size() {
        return isFree() ? BigInteger.ONE.shiftLeft(width()) : places().size();
    }

    @Internal
    @Override
    public String valueAt(int rank) {
        if (!isFree()) {
            return choices.get(rank);
        }
        return rank == 0 ? "" : Character.toString(rank);
    }

    @Internal
    @Override
    public Type<Text> union(Type<?> other) {
        if (!(other instanceof TextType type)) {
            return Type.super.union(other);
        }
        return isFree() || type.isFree()
                ? Types.text(Math.max(length, type.length))
                : Types.oneOf(
                        Stream.concat(choices.stream(), type.choices.stream()).toList());
    }

    @Internal
    @Override
    public Text convert(Signal<?> value) {
        return ((Text) value).in(this);
    }

    @Override
    public String toString() {
        return isFree()
                ? "text(" + length + ")"
                : choices.stream()
                        .map(choice -> "'" + choice.replace("'", "''") + "'")
                        .collect(Collectors.joining(", ", "one of ", ""));
    }

    boolean isFree() {
        return choices.isEmpty();
    }

    private DecimalType places() {
        return Types.integer(0, choices.size() - 1L);
    }
}
