package io.garblekit.config;

import io.garblekit.circuit.DateTimeType;
import io.garblekit.circuit.DecimalType;
import io.garblekit.circuit.FloatType;
import io.garblekit.circuit.TextType;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.security.InvalidInputException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How one column's values are written. {@code 1,234} and {@code 01/02/2026} each have two readings, so it first sees all
 * cells, and keeps the ways of writing that fit them all. No error quotes a value.
 */
public final class Spelling {
    private static final int DIGITS_IN_GROUP = 3;
    private static final Pattern SCIENTIFIC = Pattern.compile("[^.,]*\\d(?:[.,](\\d*+))?[eE]\\+?(\\d{1,3})");
    private static final Pattern SAME_IN_ALL_FORMS = Pattern.compile("-?\\d++|\\d{4}-.*");
    private static final Pattern SHORT_YEAR = Pattern.compile("\\d{1,2}[-/. ]\\w{1,9}[-/. ]\\d{2}(?:\\D.*)?");
    private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1", "wahr", "vrai");
    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0", "falsch", "faux");

    private final Type<?> type;
    private final NumberForms expected;
    private final List<WrittenForm> all;
    private List<WrittenForm> possible;

    /** Files with a decimal comma mostly have semicolons between their cells. */
    public Spelling(Type<?> type, boolean hasSemicolons) {
        this.type = Types.withoutNull(type);
        this.expected = hasSemicolons ? NumberForms.COMMA : NumberForms.POINT;
        this.all = this.type instanceof DateTimeType
                ? List.of(DateForms.values())
                : isNumber() ? List.of(NumberForms.values()) : List.of();
        this.possible = all;
    }

    /** Takes a cell without its padding. */
    public void see(String text) {
        if (possible.size() > 1 && !SAME_IN_ALL_FORMS.matcher(text).matches()) {
            List<WrittenForm> fitting = possible.stream()
                    .filter(form -> form.read(text).isPresent())
                    .toList();
            possible = fitting.isEmpty()
                    ? possible
                    : fitting.size() > 1 && isGroupedAsExpected(text) ? List.of(expected) : fitting;
        }
    }

    /** Returns the value of a cell that is not null. Whether it fits the type's range is not checked here. */
    public Object read(String text) {
        if (type instanceof TextType) {
            return text;
        }
        if (all.isEmpty()) {
            return truthOf(text.toLowerCase(Locale.ROOT));
        }
        InvalidInputException.unless(
                !mayHaveLostDigits(text),
                "is in scientific notation, so digits may be lost; format the column as plain numbers");
        List<Object> readings = possible.stream()
                .limit(SAME_IN_ALL_FORMS.matcher(text).matches() ? 1 : possible.size())
                .flatMap(form -> form.read(text).stream())
                .distinct()
                .toList();
        if (readings.isEmpty()) {
            throw new InvalidInputException(whyUnreadable(text));
        }
        if (readings.size() > 1 && !isPlainDecimal(text)) {
            throw new InvalidInputException(
                    isNumber()
                            ? "may have a thousands separator or three decimal places, and no other value settles which; write the numbers without separators"
                            : "may have its day or its month first, and no other value settles which; write the dates as 2026-01-31");
        }
        if (readings.get(0) instanceof LocalDateTime time && type instanceof DateTimeType times && !times.hasTime()) {
            InvalidInputException.unless(
                    time.equals(time.toLocalDate().atStartOfDay()), "has a time of day, and the type is a date");
            return time.toLocalDate();
        }
        return readings.get(0);
    }

    /** A spreadsheet shows a long number with an exponent and its first few digits. That is whole only if they reach the type's last place. */
    private boolean mayHaveLostDigits(String text) {
        Matcher parts = SCIENTIFIC.matcher(text);
        return type instanceof DecimalType decimal
                && parts.matches()
                && Objects.requireNonNullElse(parts.group(1), "").length() - Integer.parseInt(parts.group(2))
                        < decimal.scale();
    }

    private boolean isNumber() {
        return type instanceof DecimalType || type instanceof FloatType;
    }

    /** The expected form makes it a number with a separator, and the other one a fraction that the type cannot have. */
    private boolean isGroupedAsExpected(String text) {
        return type instanceof DecimalType decimal
                && expected.read(text)
                        .filter(value -> ((BigDecimal) value).scale() <= decimal.scale())
                        .isPresent()
                && all.stream()
                        .flatMap(form -> form.read(text).stream())
                        .anyMatch(value -> ((BigDecimal) value).scale() > decimal.scale());
    }

    /** A clean file may well have three decimal places in every cell. */
    private boolean isPlainDecimal(String text) {
        return isNumber()
                && expected == NumberForms.POINT
                && !text.contains(",")
                && !(type instanceof DecimalType decimal && decimal.scale() < DIGITS_IN_GROUP);
    }

    private String whyUnreadable(String text) {
        if (all.stream().anyMatch(form -> form.read(text).isPresent())) {
            return isNumber()
                    ? "uses its point or comma differently from other values of its column"
                    : "has its day and month in another order than other values of its column";
        } else if (isNumber()) {
            return "is not a number";
        }
        return (SHORT_YEAR.matcher(text).matches()
                        ? "has a year of two digits"
                        : "is not a date that exists, or has a time zone")
                + "; write it as 2026-01-31 or 2026-01-31 23:59:00";
    }

    private static Boolean truthOf(String word) {
        InvalidInputException.unless(TRUE.contains(word) || FALSE.contains(word), "is neither true nor false");
        return TRUE.contains(word);
    }
}
