package io.garblekit.channel.netty;

import io.garblekit.security.InvalidInputException;
import io.netty.util.Version;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The application chooses Netty's version, and one that is too old would fail far from the cause. */
final class NettyVersion {
    /** Before it, a stranger could crash the JVM through BoringSSL (CVE-2025-24970). */
    private static final int[] OLDEST = {4, 1, 118};

    private static final Pattern NUMBERS = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");

    /** A jar that bundles Netty may have dropped its version. */
    private static final Optional<String> FOUND = Optional.ofNullable(
                    Version.identify(Version.class.getClassLoader()).get("netty-handler"))
            .map(Version::artifactVersion);

    private NettyVersion() {}

    static void requireSupported() {
        FOUND.ifPresent(NettyVersion::requireSupported);
    }

    static void requireSupported(String version) {
        Matcher parts = NUMBERS.matcher(version);
        if (parts.lookingAt()) {
            int[] numbers = IntStream.rangeClosed(1, 3)
                    .map(part -> Integer.parseInt(parts.group(part)))
                    .toArray();
            InvalidInputException.unless(
                    Arrays.compare(numbers, OLDEST) >= 0,
                    "garblekit needs Netty " + OLDEST[0] + "." + OLDEST[1] + "." + OLDEST[2]
                            + " or later, and this application has " + version + "; import a newer io.netty:netty-bom");
        }
    }
}
