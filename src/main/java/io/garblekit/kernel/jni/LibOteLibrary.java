package io.garblekit.kernel.jni;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The optional second library, which the Maven profile {@code libote} builds. */
public final class LibOteLibrary {
    private static final String NAME = "libgarblekit-libote";

    /** Where the kernel's name for a feature is not the compiler's. */
    private static final Map<String, String> FEATURES =
            Map.of("sse3", "pni", "sse4.1", "sse4_1", "sse4.2", "sse4_2", "pclmul", "pclmulqdq");

    private LibOteLibrary() {}

    /** Why it cannot be used here; empty if it is loaded. */
    public static Optional<String> obstacle() {
        return Once.OBSTACLE;
    }

    /** Those of the compiler's flags, such as {@code -mavx2}, whose feature the text of /proc/cpuinfo does not name. */
    static List<String> lacking(String compilerFlags, String cpuInfo) {
        Set<String> present = Set.copyOf(List.of(cpuInfo.split("\\s+", -1)));
        return Pattern.compile("-m(\\S+)")
                .matcher(compilerFlags)
                .results()
                .map(flag -> flag.group(1))
                .filter(feature -> !present.contains(FEATURES.getOrDefault(feature, feature)))
                .toList();
    }

    private static final class Once {
        static final Optional<String> OBSTACLE = attempt();
    }

    private static Optional<String> attempt() {
        try (InputStream flags = NativeLibrary.resource(NAME + ".flags")) {
            if (flags == null) {
                return Optional.of(
                        "this garblekit was built without it; install libOTe, and build with `mvn -Plibote` as docs/libote.md says");
            }
            List<String> lacking = lacking(
                    new String(flags.readAllBytes(), StandardCharsets.US_ASCII),
                    Files.readString(Path.of("/proc/cpuinfo")));
            if (!lacking.isEmpty()) {
                return Optional.of("it was compiled for a processor with " + String.join(", ", lacking)
                        + ", which this one lacks");
            }
            NativeLibrary.unpackAndLoad(NAME + ".so");
            return LibOteNatives.interfaceVersion() == LibOteNatives.INTERFACE_VERSION
                    ? Optional.empty()
                    : Optional.of("its adapter is from another version of garblekit; build again with `mvn -Plibote`");
        } catch (NativeLibrary.UnavailableException | IOException | LinkageError e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
