package io.garblekit.config;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The two ways in which people write numbers: with a decimal point, or with a decimal comma. */
enum NumberForms implements WrittenForm {
    POINT("\\.", ","),
    COMMA(",", "\\.");

    private static final int LONGEST = 1100;

    /** A currency sign may stand on either side, and accountants put a negative number in brackets, or its minus last. */
    private static final Pattern DECORATED = Pattern.compile(
            "(?<open>\\()?(?<sign>[-+\u2212])?\\h?(?:\\p{Sc}\\h?(?<late>[-\u2212])?)?(?<digits>[\\d.,].*?)(?<last>-)?(?:\\h?\\p{Sc})?(?<close>\\))?");

    private static final Pattern SEPARATOR = Pattern.compile("\\D");

    private final Pattern digits;

    NumberForms(String point, String grouping) {
        String grouped = "[1-9]\\d{0,2}(?<group>[" + grouping
                + "'\u2019\\h])(?:(?:\\d{3}\\k<group>)*|(?:\\d{2}\\k<group>)+)\\d{3}";
        this.digits = Pattern.compile(
                "(?<whole>" + grouped + "|\\d*)(?:" + point + "(?<fraction>\\d+))?(?<exponent>[eE][-+]?\\d{1,3})?");
    }

    @Override
    public Optional<Object> read(String text) {
        Matcher outer = DECORATED.matcher(text);
        if (text.length() > LONGEST || !outer.matches()) {
            return Optional.empty();
        }
        Matcher inner = digits.matcher(outer.group("digits"));
        long signs = Stream.of("open", "sign", "late", "last")
                .map(outer::group)
                .filter(Objects::nonNull)
                .count();
        if (!inner.matches() || signs > 1 || (outer.group("open") == null) != (outer.group("close") == null)) {
            return Optional.empty();
        }
        BigDecimal number =
                new BigDecimal(SEPARATOR.matcher(inner.group("whole")).replaceAll("") + "."
                        + Objects.requireNonNullElse(inner.group("fraction"), "")
                        + Objects.requireNonNullElse(inner.group("exponent"), ""));
        return Optional.of(
                (signs == 1 && !"+".equals(outer.group("sign")) ? number.negate() : number).stripTrailingZeros());
    }
}
