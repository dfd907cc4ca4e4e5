package io.garblekit.channel;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.util.List;
import java.util.regex.Pattern;

/** The names that parties may have: safe in a file name, a certificate, a log and a fixed field on the wire. */
@Internal
public final class PartyNames {
    public static final int MAX_LENGTH = 64;

    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0," + (MAX_LENGTH - 1) + "}");

    private PartyNames() {}

    public static String requireAmong(List<String> parties, String name) {
        if (!parties.contains(name)) {
            throw new InvalidInputException("'" + name + "' is not a party; the job has " + String.join(", ", parties));
        }
        return name;
    }

    /** Returns all parties but this one, which must be among them. */
    public static List<String> othersAmong(List<String> parties, String self) {
        requireAmong(parties, self);
        return parties.stream().filter(party -> !party.equals(self)).toList();
    }

    public static String require(String name) {
        InvalidInputException.unless(
                NAME.matcher(name).matches(),
                "'" + name + "' cannot name a party: use a letter, then up to 63 letters, digits, _ or -");
        return name;
    }
}
