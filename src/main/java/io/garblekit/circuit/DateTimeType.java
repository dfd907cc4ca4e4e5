package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Dates, or dates with a time. The wires hold {@code ticks}: the days or the microseconds since the start of the year 1. */
public record DateTimeType(boolean hasTime, DecimalType ticks) implements Type<DateTime> {
    static final long MICROS_PER_DAY = 86_400_000_000L;

    private static final LocalDateTime START = LocalDateTime.of(1, 1, 1, 0, 0);
    private static final LocalDateTime END = LocalDateTime.of(10_000, 1, 1, 0, 0);

    @Internal
    public DateTimeType {}

    /** Returns the type with only those of its values that lie between the two, both included. */
    public DateTimeType between(Temporal first, Temporal last) {
        return new DateTimeType(hasTime, ticks.between(ticksOf(first), ticksOf(last)));
    }

    /** Returns the ticks of a {@code LocalDate} or, if this type has a time, of a {@code LocalDateTime}. */
    @Internal
    public BigDecimal ticksOf(@Nullable Object value) {
        LocalDateTime time;
        if (value instanceof LocalDate date) {
            time = date.atStartOfDay();
        } else if (hasTime) {
            time = Types.require(LocalDateTime.class, value, "a LocalDateTime");
        } else {
            time = Types.require(LocalDate.class, value, "a LocalDate").atStartOfDay();
        }
        InvalidInputException.unless(!time.isBefore(START) && time.isBefore(END), "is outside the years 1 to 9999");
        InvalidInputException.unless(time.equals(time.truncatedTo(ChronoUnit.MICROS)), "is finer than a microsecond");
        return BigDecimal.valueOf(unit(hasTime).between(START, time));
    }

    @Internal
    public Temporal valueOf(BigDecimal count) {
        LocalDateTime time = START.plus(count.longValueExact(), unit(hasTime));
        return hasTime ? time : time.toLocalDate();
    }

    @Override
    public int width() {
        return ticks.width();
    }

    @Override
    public Bits encode(@Nullable Object value) {
        BigDecimal count = ticksOf(value);
        if (count.compareTo(ticks.lowest()) < 0 || count.compareTo(ticks.highest()) > 0) {
            throw new InvalidInputException("is outside the range " + range());
        }
        return ticks.encode(count);
    }

    @Override
    public Temporal decode(Bits wires) {
        return valueOf(ticks.decode(wires));
    }

    @Override
    public DateTime on(Wires wires) {
        return new DateTime(hasTime, ticks.on(wires));
    }

    @Override
    public Wire isValid(Wires wires) {
        return ticks.isValid(wires);
    }

    @Internal
    @Override
    public BigInteger size() {
        return ticks.size();
    }

    @Internal
    @Override
    public Temporal valueAt(int rank) {
        return valueOf(ticks.valueAt(rank));
    }

    @Internal
    @Override
    public Type<DateTime> union(Type<?> other) {
        return other instanceof DateTimeType type && type.hasTime == hasTime
                ? new DateTimeType(hasTime, ticks.union(type.ticks))
                : Type.super.union(other);
    }

    @Internal
    @Override
    public DateTime convert(Signal<?> value) {
        return on(value.wires().resized(width()));
    }

    @Override
    public String toString() {
        return (hasTime ? "timestamp" : "date") + (equals(all(hasTime)) ? "" : " " + range());
    }

    static DateTimeType all(boolean hasTime) {
        return new DateTimeType(hasTime, Types.integer(0, unit(hasTime).between(START, END) - 1));
    }

    private String range() {
        return "from " + valueOf(ticks.lowest()) + " to " + valueOf(ticks.highest());
    }

    private static ChronoUnit unit(boolean hasTime) {
        return hasTime ? ChronoUnit.MICROS : ChronoUnit.DAYS;
    }
}
