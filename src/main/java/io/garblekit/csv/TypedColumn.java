package io.garblekit.csv;

import io.garblekit.circuit.ArrayType;
import io.garblekit.circuit.DecimalType;
import io.garblekit.circuit.NullableType;
import io.garblekit.circuit.PlainType;
import io.garblekit.circuit.TextType;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.config.Spelling;
import io.garblekit.config.TypedText;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.text.Normalizer;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One column of a file whose values have a type. An empty cell is null. */
final class TypedColumn {
    /** How PostgreSQL and MySQL export a null, in any column. */
    static final String NULL_MARK = "\\N";

    /** How a spreadsheet shows a long number that it has cut short. */
    private static final Pattern CUT_SHORT = Pattern.compile("\\d([.,]\\d+)?E\\+\\d{2}");

    /** Pasting from a web page leaves these, and a key that had one would silently match nothing. */
    private static final Pattern INVISIBLE_ENDS =
            Pattern.compile("\\A[\\u00A0\\u200B\\uFEFF]++|(?<![\\u00A0\\u200B\\uFEFF])[\\u00A0\\u200B\\uFEFF]++\\z");

    final int index;

    private final Type<?> type;
    private final Spelling spelling;

    TypedColumn(Header header, int index, Type<?> type) {
        this.index = index;
        this.type = type;
        this.spelling = new Spelling(type, header.source().delimiter() == ';');
    }

    /** Lets each column see all its cells, so that they settle how it is written. */
    static void settle(Header header, List<TypedColumn> columns) {
        List<TypedColumn> open =
                columns.stream().filter(column -> !column.isText()).toList();
        if (open.isEmpty()) {
            return;
        }
        try (Records records = header.below()) {
            for (List<String> cells = records.next(); !cells.isEmpty(); cells = records.next()) {
                for (TypedColumn column : open) {
                    column.spelling.see(Cells.textOf(Header.cell(cells, column.index)));
                }
            }
        }
    }

    boolean isText() {
        return Types.withoutNull(type) instanceof TextType;
    }

    boolean isExactNumber() {
        return Types.withoutNull(type) instanceof DecimalType;
    }

    boolean mayBeNull() {
        return type instanceof NullableType;
    }

    /** Returns whether the type lists this very text. */
    boolean lists(String text) {
        return Types.withoutNull(type) instanceof TextType texts
                && texts.choices().contains(text);
    }

    Bits wiresIn(List<String> cells) {
        Object value = valueIn(cells);
        return saying(() -> type.encode(value));
    }

    /** Spaces within the quotes of free text are part of it. Whether the value is in the type's range is not checked here. */
    @Nullable
    Object valueIn(List<String> cells) {
        String cell = Header.cell(cells, index);
        String bare = Cells.textOf(cell);
        if (Cells.isBlank(cell) || bare.equals(NULL_MARK) || (!isText() && bare.equalsIgnoreCase(TypedText.NULL))) {
            InvalidInputException.unless(mayBeNull(), "the cell is empty, and its column is NOT NULL");
            return null;
        } else if (isText()) {
            if (CUT_SHORT.matcher(bare).matches()) {
                Cells.requireNotScientific(bare);
            }
            String text = Normalizer.normalize(
                    Cells.unguarded(INVISIBLE_ENDS.matcher(cell).replaceAll("")), Normalizer.Form.NFC);
            return !lists(text) && lists(Cells.strip(text)) ? Cells.strip(text) : text;
        }
        Type<?> inner = Types.withoutNull(type);
        boolean isAlone = inner instanceof ArrayType || inner instanceof PlainType || bare.endsWith("Infinity");
        return saying(() -> isAlone ? TypedText.parse(type, bare) : spelling.read(bare));
    }

    private static <T extends @Nullable Object> T saying(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (InvalidInputException e) {
            throw new InvalidInputException("the value " + e.getMessage(), e);
        }
    }
}
