package io.garblekit.sql.syntax;

import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.security.InvalidInputException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.statement.create.table.ColDataType;

/** SQL's names of types. */
final class SqlTypes {
    static final int MAX_DIGITS = 38;

    private static final int LONGEST_TEXT = 1000;
    private static final Pattern NAME = Pattern.compile("([A-Z0-9 ]+?) *(?:\\( *(\\d{1,9}) *(?:, *(\\d{1,9}) *)?\\))?");

    private SqlTypes() {}

    static Type<?> of(ColDataType written) {
        String text = written.toString().toUpperCase(Locale.ROOT).strip();
        Matcher name = NAME.matcher(text);
        int sizes = !name.matches() ? -1 : name.group(2) == null ? 0 : name.group(3) == null ? 1 : 2;
        return switch (sizes < 0 ? "" : name.group(1) + "/" + sizes) {
            case "BOOLEAN/0", "BOOL/0" -> Types.bool();
            case "TINYINT/0" -> Types.integer(Byte.MIN_VALUE, Byte.MAX_VALUE);
            case "SMALLINT/0" -> Types.integer(Short.MIN_VALUE, Short.MAX_VALUE);
            case "INT/0", "INTEGER/0" -> Types.integer(Integer.MIN_VALUE, Integer.MAX_VALUE);
            case "BIGINT/0" -> Types.integer(Long.MIN_VALUE, Long.MAX_VALUE);
            case "DECIMAL/1", "NUMERIC/1", "DECIMAL/2", "NUMERIC/2" ->
                Types.decimal(size(name, MAX_DIGITS, "digits"), sizes == 1 ? 0 : Integer.parseInt(name.group(3)));
            case "DOUBLE/0", "DOUBLE PRECISION/0" -> Types.float64();
            case "DATE/0" -> Types.date();
            case "TIMESTAMP/0" -> Types.timestamp();
            case "VARCHAR/1", "CHARACTER VARYING/1" -> Types.text(size(name, LONGEST_TEXT, "characters"));
            case "DECIMAL/0", "NUMERIC/0" ->
                throw new InvalidInputException(text + " needs its digits, as in DECIMAL(9,2)");
            case "VARCHAR/0", "TEXT/0" -> throw new InvalidInputException(text + " needs a length, as in VARCHAR(60)");
            default ->
                throw new InvalidInputException(
                        "the type " + text
                                + " is not supported; use BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, DOUBLE, DATE, TIMESTAMP or VARCHAR");
        };
    }

    private static int size(Matcher name, int most, String unit) {
        int size = Integer.parseInt(name.group(2));
        InvalidInputException.unless(size >= 1 && size <= most, name.group(1) + " has 1 to " + most + " " + unit);
        return size;
    }
}
