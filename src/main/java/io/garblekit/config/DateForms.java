package io.garblekit.config;

import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The two orders in which people write a day and a month as numbers. Both also read the year first, and English names of months. */
enum DateForms implements WrittenForm {
    DAY_FIRST("d/M/uuuu", "d-M-uuuu", "d.M.uuuu", "d. M. uuuu"),
    MONTH_FIRST("M/d/uuuu", "M-d-uuuu");

    private static final Pattern WITH_TIME = Pattern.compile(
            "(?<date>.+?)(?:(?:T|,?\\h+)(?<hour>\\d{1,2}):(?<minute>\\d{2})(?::(?<second>\\d{2})(?:[.,](?<fraction>\\d{1,9}))?)?(?:\\h?(?<half>[AP])M)?)?",
            Pattern.CASE_INSENSITIVE);
    private static final int LONGEST = 60;

    @SuppressWarnings("ImmutableEnumChecker") // Neither the list nor a formatter can change.
    private final List<DateTimeFormatter> dates;

    DateForms(String... own) {
        Stream<String> named = Stream.of("d MMM uuuu", "d-MMM-uuuu", "MMM d, uuuu", "MMM d uuuu")
                .flatMap(each -> Stream.of(each, each.replace("MMM", "MMMM")));
        this.dates = Stream.of(Stream.of("uuuu-M-d", "uuuu/M/d", "uuuu.M.d"), Stream.of(own), named)
                .flatMap(each -> each)
                .map(each -> new DateTimeFormatterBuilder()
                        .parseCaseInsensitive()
                        .appendPattern(each)
                        .toFormatter(Locale.ENGLISH)
                        .withResolverStyle(ResolverStyle.STRICT))
                .toList();
    }

    /** Returns a {@code LocalDateTime}. */
    @Override
    public Optional<Object> read(String text) {
        Matcher parts = WITH_TIME.matcher(text);
        if (text.length() > LONGEST || !parts.matches()) {
            return Optional.empty();
        }
        String date = parts.group("date");
        try {
            return dates.stream()
                    .filter(form -> fits(form, date))
                    .findFirst()
                    .map(form -> LocalDate.parse(date, form).atTime(timeOf(parts)));
        } catch (DateTimeException noSuchDayOrTime) {
            return Optional.empty();
        }
    }

    private static boolean fits(DateTimeFormatter form, String date) {
        ParsePosition end = new ParsePosition(0);
        return form.parseUnresolved(date, end) != null && end.getIndex() == date.length();
    }

    private static LocalTime timeOf(Matcher parts) {
        ToIntFunction<String> number = group -> Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
        int hour = number.applyAsInt("hour");
        if (parts.group("half") != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + (parts.group("half").equalsIgnoreCase("P") ? 12 : 0);
        }
        int nanos = new BigDecimal("0." + Objects.requireNonNullElse(parts.group("fraction"), "0"))
                .movePointRight(9)
                .intValue();
        return LocalTime.of(hour, number.applyAsInt("minute"), number.applyAsInt("second"), nanos);
    }
}
