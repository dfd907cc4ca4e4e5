package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.math.BigDecimal;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A date of the Gregorian calendar, with or without a time, in a circuit that is being built. It has no time zone. */
public final class DateTime implements Typed<DateTime> {
    private static final int DAYS_FROM_MARCH_TO_JANUARY = 306;
    private static final int DAYS_IN_400_YEARS = 146_097;
    private static final int DAYS_IN_4_YEARS = 1461;

    /** The parts of a date. */
    private record Parts(Decimal year, Decimal month, Decimal day) {}

    private final boolean hasTime;
    private final Decimal ticks;

    DateTime(boolean hasTime, Decimal ticks) {
        this.hasTime = hasTime;
        this.ticks = ticks;
    }

    @Override
    public DateTimeType type() {
        return new DateTimeType(hasTime, ticks.type());
    }

    @Override
    public Wires wires() {
        return ticks.wires();
    }

    /** Returns the date without its time. */
    public DateTime toDate() {
        return hasTime ? new DateTime(false, count(ChronoUnit.DAYS)) : this;
    }

    /** Returns the start of a date, or the same timestamp. */
    public DateTime toTimestamp() {
        return hasTime ? this : new DateTime(true, ticks.multiply(DateTimeType.MICROS_PER_DAY));
    }

    /** Adds a whole number of days. The result is null outside the years 1 to 9999. */
    public Maybe<DateTime> plusDays(Decimal days) {
        InvalidInputException.unless(days.type().scale() == 0, "only a whole number of days can be added to a date");
        Maybe<Decimal> sum = ticks.add(hasTime ? days.multiply(DateTimeType.MICROS_PER_DAY) : days)
                .cast(DateTimeType.all(hasTime).ticks());
        return Maybe.of(new DateTime(hasTime, sum.value())).nullIf(sum.isNull());
    }

    /** Returns how many years, months, days, hours, minutes or seconds have begun after the other, up to this one. */
    public Decimal since(DateTime other, ChronoUnit unit) {
        return count(unit).subtract(other.count(unit));
    }

    public Decimal year() {
        Decimal year = parts().year();
        return Types.integer(yearOf(ticks.type().lowest()), yearOf(ticks.type().highest()))
                .convert(year);
    }

    public Decimal quarter() {
        return Types.integer(1, 4).convert(divided(month().add(2), 3));
    }

    public Decimal month() {
        return Types.integer(1, 12).convert(parts().month());
    }

    public Decimal day() {
        return Types.integer(1, 31).convert(parts().day());
    }

    public Decimal hour() {
        return modulo(count(ChronoUnit.HOURS), 24);
    }

    public Decimal minute() {
        return modulo(count(ChronoUnit.MINUTES), 60);
    }

    /** Returns the whole seconds of the minute. */
    public Decimal second() {
        return modulo(count(ChronoUnit.SECONDS), 60);
    }

    public Wire lessThan(DateTime other) {
        return hasTime == other.hasTime
                ? ticks.lessThan(other.ticks)
                : toTimestamp().lessThan(other.toTimestamp());
    }

    public Wire equalTo(DateTime other) {
        return hasTime == other.hasTime
                ? ticks.equalTo(other.ticks)
                : toTimestamp().equalTo(other.toTimestamp());
    }

    private Decimal count(ChronoUnit unit) {
        return switch (unit) {
            case YEARS -> year();
            case MONTHS -> year().multiply(12).add(month());
            case DAYS, HOURS, MINUTES, SECONDS -> {
                long micros = unit.getDuration().toNanos() / 1000;
                yield hasTime ? divided(ticks, micros) : ticks.multiply(DateTimeType.MICROS_PER_DAY / micros);
            }
            default ->
                throw new InvalidInputException("dates differ by years, months, days, hours, minutes or seconds");
        };
    }

    /** It counts years from March, so that a leap day comes last (Neri and Schneider, 2023). */
    private Parts parts() {
        Decimal quarterDays =
                toDate().ticks.add(DAYS_FROM_MARCH_TO_JANUARY).multiply(4).add(3);
        Decimal century = divided(quarterDays, DAYS_IN_400_YEARS);
        Decimal inCentury =
                divided(modulo(quarterDays, DAYS_IN_400_YEARS), 4).multiply(4).add(3);
        Decimal dayOfYear = divided(modulo(inCentury, DAYS_IN_4_YEARS), 4);

        // From March on, five months have 153 days.
        Decimal fifthDays = dayOfYear.multiply(5).add(461);
        Decimal month = divided(fifthDays, 153);
        Decimal isNextYear = Decimal.of(month.constant(12).lessThan(month));
        return new Parts(
                Decimal.sum(List.of(century.multiply(100), divided(inCentury, DAYS_IN_4_YEARS), isNextYear)),
                month.subtract(isNextYear.multiply(12)),
                divided(modulo(fifthDays, 153), 5).add(1));
    }

    private int yearOf(BigDecimal count) {
        return type().valueOf(count).get(ChronoField.YEAR);
    }

    private static Decimal divided(Decimal number, long divisor) {
        return number.floorDivide(number.constant(divisor));
    }

    private static Decimal modulo(Decimal number, long divisor) {
        DecimalType result = Types.integer(0, divisor - 1);
        return result.on(number.divisionBy(number.constant(divisor)).remainder().resized(result.width()));
    }
}
