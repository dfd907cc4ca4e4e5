package io.garblekit.channel;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Timeouts as people write them. */
@Internal
public final class Durations {
    private static final Duration LONGEST = Duration.ofHours(24);
    private static final Pattern TEXT = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h)");

    private Durations() {}

    /** Reads such as {@code 500ms}, {@code 30s}, {@code 5m} and {@code 1h}. */
    public static Duration parse(String text) {
        Matcher matcher = TEXT.matcher(text);
        InvalidInputException.unless(
                matcher.matches(), "'" + text + "' is not a duration such as 500ms, 30s, 5m or 1h");
        long amount = Long.parseLong(matcher.group(1));
        return requireTimeout(
                switch (matcher.group(2)) {
                    case "ms" -> Duration.ofMillis(amount);
                    case "s" -> Duration.ofSeconds(amount);
                    case "m" -> Duration.ofMinutes(amount);
                    default -> Duration.ofHours(amount);
                });
    }

    public static Duration requireTimeout(Duration timeout) {
        InvalidInputException.unless(
                timeout.compareTo(Duration.ofMillis(1)) >= 0 && timeout.compareTo(LONGEST) <= 0,
                "a timeout must lie between 1ms and 24h");
        return timeout;
    }

    public static String format(Duration duration) {
        return duration.toMillis() % 1000 == 0 ? duration.toSeconds() + "s" : duration.toMillis() + "ms";
    }
}
