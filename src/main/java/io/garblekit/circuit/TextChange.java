package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import java.util.regex.Pattern;

/** The changes that can be made to text, in the clear here and in a circuit by {@link Text}. */
@Internal
public enum TextChange {
    LOWER,
    UPPER,
    /** Removes the spaces at both ends. */
    TRIM;

    private static final Pattern OUTER_SPACES = Pattern.compile("\\A ++|(?<! ) ++\\z");

    public String apply(String text) {
        if (this == TRIM) {
            return OUTER_SPACES.matcher(text).replaceAll("");
        }
        StringBuilder changed = new StringBuilder();
        text.chars().forEach(unit -> changed.append(caseOf((char) unit)));
        return changed.toString();
    }

    /** Each unit changes by itself, as in Unicode 13, so that parties on different JDKs agree. */
    char caseOf(char unit) {
        char changed = this == LOWER ? Character.toLowerCase(unit) : Character.toUpperCase(unit);
        return isNewer(unit) || isNewer(changed) ? unit : changed;
    }

    private static boolean isNewer(char unit) {
        return (unit >= 0x1c89 && unit <= 0x1c8f)
                || unit == 0x2c2f
                || unit == 0x2c5f
                || unit == 0xa7c0
                || unit == 0xa7c1
                || (unit >= 0xa7cb && unit <= 0xa7f1);
    }
}
