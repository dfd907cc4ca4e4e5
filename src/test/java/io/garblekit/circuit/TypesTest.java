package io.garblekit.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.memory.Bits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TypesTest {
    private static final List<DecimalType> NUMBERS = List.of(
            Types.decimal(9, 2),
            Types.decimal(20, 5),
            Types.integer(Long.MIN_VALUE, Long.MAX_VALUE),
            Types.integer(0, 1),
            Types.integer(-9, -3),
            Types.integer(18, 99),
            Types.integer(0, 0),
            Types.decimal(2, 2));

    private final Random random = new Random(2);
    private final CircuitBuilder builder = new CircuitBuilder();

    static Stream<Arguments> pairs() {
        return NUMBERS.stream().flatMap(a -> NUMBERS.stream().map(b -> Arguments.of(a, b)));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void decimalsAreExactAndNeverOverflow(DecimalType first, DecimalType second) {
        Decimal x = builder.input("a", first);
        Decimal y = builder.input("b", second);
        Circuit circuit = Clear.circuit(
                builder,
                x.add(y),
                x.subtract(y),
                x.multiply(y),
                x.divide(y, 3),
                x.remainder(y),
                x.abs(),
                x.negate(),
                x.round(1),
                x.round(-1),
                x.squareRoot(4),
                x.cast(second),
                x.lessThan(y),
                x.equalTo(y),
                x.lessThan(y).select(x, y));
        int scale = Math.max(first.scale(), second.scale());
        for (int trial = 0; trial < 60; trial++) {
            BigDecimal a = Clear.anyOf(first, random);
            BigDecimal b = Clear.anyOf(second, random);
            BigDecimal cast = a.setScale(second.scale(), RoundingMode.HALF_UP);
            assertThat(Clear.values(circuit, a, b))
                    .as("%s and %s", a, b)
                    .containsExactly(
                            a.add(b),
                            a.subtract(b),
                            a.multiply(b),
                            b.signum() == 0 ? null : a.divide(b, 3, RoundingMode.HALF_UP),
                            b.signum() == 0 ? null : a.remainder(b).setScale(scale),
                            a.abs(),
                            a.negate(),
                            a.setScale(1, RoundingMode.HALF_UP),
                            a.setScale(-1, RoundingMode.HALF_UP).setScale(0),
                            a.signum() < 0 ? null : a.sqrt(new MathContext(60)).setScale(4, RoundingMode.HALF_UP),
                            cast.compareTo(second.lowest()) < 0 || cast.compareTo(second.highest()) > 0 ? null : cast,
                            a.compareTo(b) < 0,
                            a.compareTo(b) == 0,
                            a.min(b).setScale(scale));
        }
    }

    @Test
    void datesFollowTheCalendar() {
        DateTime time = builder.input("time", Types.timestamp());
        DateTime date = builder.input("date", Types.date());
        Circuit circuit = Clear.circuit(
                builder,
                time.year(),
                time.quarter(),
                time.month(),
                time.day(),
                time.hour(),
                time.minute(),
                time.second(),
                time.since(date, ChronoUnit.DAYS),
                time.toDate(),
                date.plusDays(time.day()),
                date.lessThan(time));
        List<LocalDate> days = new ArrayList<>(List.of(LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31)));
        Stream.of(1899, 1999, 2023)
                .forEach(year -> LocalDate.of(year, 12, 25)
                        .datesUntil(LocalDate.of(year + 1, 3, 5))
                        .forEach(days::add));
        random.ints(600, 0, 3_652_058).forEach(day -> days.add(days.get(0).plusDays(day)));
        for (LocalDate day : days) {
            LocalDateTime at = day.atStartOfDay().plus(random.nextLong(86_400_000_000L), ChronoUnit.MICROS);
            LocalDate other = days.get(random.nextInt(random.nextBoolean() ? 3 : days.size()));
            List<Object> values = Clear.values(circuit, at, other);
            assertThat(values.subList(0, 8))
                    .containsExactlyElementsOf(Stream.of(
                                    at.getYear(),
                                    (at.getMonthValue() + 2) / 3,
                                    at.getMonthValue(),
                                    at.getDayOfMonth(),
                                    at.getHour(),
                                    at.getMinute(),
                                    at.getSecond(),
                                    (int) ChronoUnit.DAYS.between(other, day))
                            .map(BigDecimal::new)
                            .toList());
            LocalDate later = other.plusDays(day.getDayOfMonth());
            assertThat(values.subList(8, 11))
                    .containsExactly(
                            day,
                            later.getYear() > 9999 ? null : later,
                            other.atStartOfDay().isBefore(at));
        }
    }

    @Test
    void textComparesAndChangesAsInJava() {
        Text free = builder.input("free", Types.text(7));
        List<String> choices = List.of("", " Rent", "Zoë", "rent", "zoë");
        Text listed = builder.input("listed", Types.oneOf(choices));
        Circuit circuit = Clear.circuit(
                builder,
                free.lower(),
                free.upper(),
                free.trim(),
                free.within(3),
                listed.lower().trim(),
                free.lessThan(listed),
                free.equalTo(listed),
                listed.equalTo("rent"));
        for (String a : List.of("", " ", "       ", "rent", "  a b  ", "      x", "Zoë", "ÉЖΣ@[`{", "rent ", "日本語")) {
            for (String b : choices) {
                String lower = a.replace('Σ', 'σ').toLowerCase(Locale.ROOT);
                assertThat(Clear.values(circuit, a, b))
                        .containsExactly(
                                lower,
                                a.toUpperCase(Locale.ROOT),
                                a.strip(),
                                a.length() > 3 ? null : a,
                                b.toLowerCase(Locale.ROOT).strip(),
                                a.compareTo(b) < 0,
                                a.equals(b),
                                b.equals("rent"));
            }
        }
    }

    @Test
    void anArrayOfNullableValuesIsOneInputAndOneOutput() {
        ValueArray<Maybe<Decimal>> prices =
                builder.input("prices", Types.array(Types.nullable(Types.decimal(5, 2)), 3));
        Circuit circuit = Clear.circuit(
                builder,
                ValueArray.of(prices.toList().stream()
                        .map(price -> price.map(value -> value.add(1)))
                        .toList()),
                Decimal.sum(prices.toList().stream()
                        .map(price -> price.orElse(builder.constant(BigDecimal.ZERO)))
                        .toList()));
        assertThat(Clear.values(circuit, Arrays.asList(999.99, null, -2)))
                .containsExactly(
                        Arrays.asList(new BigDecimal("1000.99"), null, new BigDecimal("-1.00")),
                        new BigDecimal("997.99"));
    }

    static Stream<Type<?>> withInvalidWires() {
        return Stream.of(
                Types.decimal(2, 0).between(BigDecimal.ONE, BigDecimal.TEN),
                Types.date(),
                Types.float32(),
                Types.oneOf(List.of("a", "b", "c")),
                Types.nullable(Types.signed(4)),
                Types.array(Types.integer(3, 5), 2));
    }

    @ParameterizedTest
    @MethodSource("withInvalidWires")
    void wiresThatAreNoValueCountAsTheLowest(Type<?> type) {
        Circuit circuit = Clear.circuit(builder, builder.input("it", type));
        assertThat(circuit.evaluate(Bits.ones(type.width()))).isEqualTo(type.encode(type.valueAt(0)));
    }

    @Test
    void textThatGoesOnAfterItsEndCountsAsEmpty() {
        Circuit circuit = Clear.circuit(builder, builder.input("it", Types.text(2)));
        assertThat(circuit.evaluate(Bits.ones(16).append(Bits.zeros(16)))).isEqualTo(Bits.zeros(32));
    }

    static Stream<Arguments> misfits() {
        return Stream.of(
                Arguments.of(Types.decimal(4, 2), 123.45, "outside the range from -99.99 to 99.99"),
                Arguments.of(Types.decimal(9, 1), 123.45, "more than 1 decimal places"),
                Arguments.of(Types.decimal(9, 1), new BigDecimal("123.45e99999999"), "too large an exponent"),
                Arguments.of(Types.float32(), 123.45e300, "too large for float32"),
                Arguments.of(Types.text(5), "123.45", "has 6 characters, and at most 5 fit"),
                Arguments.of(Types.oneOf(List.of("a")), "123.45", "is not one of 'a'"),
                Arguments.of(Types.date(), "123.45", "must be a LocalDate, not a String"),
                Arguments.of(Types.bool(), null, "may not be null"));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void aValueThatDoesNotFitIsRefusedAndNotQuoted(Type<?> type, Object value, String cause) {
        assertThatThrownBy(() -> Port.of("price", type).fromValue(value))
                .hasMessageContainingAll("price", cause)
                .hasMessageNotContaining("123.45");
    }

    @Test
    void fourThousandNumbersAreSortedInLoops() {
        List<UInt> numbers =
                builder.input("numbers", Types.array(Types.unsigned(32), 4000)).toList();
        List<BigInteger> given =
                Stream.generate(() -> new BigInteger(32, random)).limit(4000).toList();
        assertThat(Clear.values(Clear.circuit(builder, ValueArray.of(Sorting.sort(numbers))), given))
                .containsExactly(given.stream().sorted().toList());
        assertThat(builder.netlist().size()).isLessThan(300_000);
    }

    /** A hashed key relies on this, to tell which texts another column can give. */
    @Test
    void changingTheCaseAgainDoesNothingMore() {
        String all = IntStream.rangeClosed(1, Character.MAX_VALUE)
                .mapToObj(unit -> String.valueOf((char) unit))
                .collect(Collectors.joining());
        for (List<TextChange> changes : List.of(
                List.of(TextChange.LOWER),
                List.of(TextChange.UPPER),
                List.of(TextChange.LOWER, TextChange.UPPER),
                List.of(TextChange.UPPER, TextChange.LOWER))) {
            UnaryOperator<String> change =
                    text -> changes.stream().reduce(text, (changed, next) -> next.apply(changed), (a, b) -> b);
            assertThat(change.apply(change.apply(all)).equals(change.apply(all)))
                    .as(changes.toString())
                    .isTrue();
        }
    }
}
