package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The types of values that a circuit can take and give, each with the Java values that stand for it. */
public final class Types {
    private Types() {}

    /** Its values are {@code Boolean}. */
    public static Type<Wire> bool() {
        return new BooleanType();
    }

    /** Its values are {@code BigInteger}. In a circuit they wrap around. */
    public static Type<UInt> unsigned(int width) {
        return new PlainType<>(Port.Format.NUMBER_LSB_FIRST, requirePositive(width));
    }

    public static Type<SInt> signed(int width) {
        return new PlainType<>(Port.Format.SIGNED_NUMBER, requirePositive(width));
    }

    /** Its values are {@code byte[]}. */
    public static Type<ByteString> bytes(int length) {
        return new PlainType<>(Port.Format.BYTES, 8 * requirePositive(length));
    }

    /** Returns SQL's {@code DECIMAL(precision, scale)}. Its values are {@code BigDecimal}, and any {@code Number} is taken. */
    public static DecimalType decimal(int precision, int scale) {
        InvalidInputException.unless(
                precision >= 1 && precision <= DecimalType.MAX_DIGITS && scale >= 0 && scale <= precision,
                "a decimal has 1 to " + DecimalType.MAX_DIGITS + " digits, and at most as many after the point");
        BigInteger largest = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
        return new DecimalType(largest.negate(), largest, scale);
    }

    /** Returns the whole numbers of this range, both ends included, as decimals. */
    public static DecimalType integer(long least, long most) {
        return new DecimalType(BigInteger.valueOf(least), BigInteger.valueOf(most), 0);
    }

    /** Its values are {@code Float}. */
    public static FloatType float32() {
        return new FloatType(8, 23);
    }

    /** Its values are {@code Double}. */
    public static FloatType float64() {
        return new FloatType(11, 52);
    }

    /** Its values are {@code LocalDate}, of the years 1 to 9999. */
    public static DateTimeType date() {
        return DateTimeType.all(false);
    }

    /** Its values are {@code LocalDateTime}, of the same years and to the microsecond. */
    public static DateTimeType timestamp() {
        return DateTimeType.all(true);
    }

    /** Its values are {@code String}s of at most so many {@code char}s, none of them 0. Each takes 16 wires. */
    public static TextType text(int length) {
        return new TextType(requirePositive(length), List.of());
    }

    /** Its values are these strings. One of n takes lg n wires. */
    public static TextType oneOf(Collection<String> choices) {
        InvalidInputException.unless(!choices.isEmpty(), "a list of texts needs at least one");
        return new TextType(
                choices.stream().mapToInt(String::length).max().orElseThrow(), List.copyOf(new TreeSet<>(choices)));
    }

    /** Its values are those of the type, and {@code null}, which sorts last. */
    public static <S extends Signal<S>> NullableType<S> nullable(Type<S> type) {
        return new NullableType<>(type);
    }

    /** Its values are {@code List}s of exactly so many. */
    public static <S extends Signal<S>> ArrayType<S> array(Type<S> element, int length) {
        return new ArrayType<>(element, requirePositive(length));
    }

    /** Returns the type of any value in a circuit. Bare wires count as an unsigned number. */
    public static Type<?> of(Signal<?> value) {
        if (value instanceof Typed<?> typed) {
            return typed.type();
        }
        int width = value.wires().width();
        if (value instanceof Wire) {
            return bool();
        } else if (value instanceof ByteString) {
            return bytes(width / 8);
        }
        return value instanceof SInt ? signed(width) : unsigned(width);
    }

    /** Returns the narrowest type that holds the values of both. */
    @Internal
    public static Type<?> union(Type<?> a, Type<?> b) {
        return b instanceof NullableType ? b.union(a) : a.union(b);
    }

    /** Returns the type itself, or what it holds besides null. */
    @Internal
    public static Type<?> withoutNull(Type<?> type) {
        return type instanceof NullableType<?> nullable ? nullable.inner() : type;
    }

    static <T> T require(Class<T> wanted, @Nullable Object value, String what) {
        if (!wanted.isInstance(value)) {
            throw new InvalidInputException(
                    value == null
                            ? "is missing, and may not be null"
                            : "must be " + what + ", not a " + value.getClass().getSimpleName());
        }
        return wanted.cast(Objects.requireNonNull(value));
    }

    private static int requirePositive(int size) {
        InvalidInputException.unless(
                size >= 1 && size <= Port.MAX_WIDTH, "a type's size is from 1 to " + Port.MAX_WIDTH + ", not " + size);
        return size;
    }
}
