package io.garblekit.kernel.jni;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The native libraries that the jar may hold. Each is unpacked into a private folder and loaded when first wanted. */
public enum NativeLibrary {
    KERNELS("libgarblekit", "this jar has no native library for " + platform()),
    /** The base OTs' curve. It is built where OpenSSL 3 has its headers, and needs its libcrypto to load. */
    OPENSSL("libgarblekit-openssl", "this garblekit was built without OpenSSL 3's headers, or for another platform"),
    LIBOTE(
            "libgarblekit-libote",
            "this garblekit was built without it; install libOTe, and build with `mvn -Plibote` as docs/libote.md says");

    /** Names the folder to unpack into, where the temporary one is mounted {@code noexec}. */
    private static final String FOLDER_PROPERTY = "garblekit.tmpdir";

    private static final Map<NativeLibrary, Optional<String>> OBSTACLES = new ConcurrentHashMap<>();

    /** Where the kernel's name for a feature is not the compiler's. */
    private static final Map<String, String> FEATURES =
            Map.of("sse3", "pni", "sse4.1", "sse4_1", "sse4.2", "sse4_2", "pclmul", "pclmulqdq");

    private final String file;
    private final String ifAbsent;

    NativeLibrary(String file, String ifAbsent) {
        this.file = file;
        this.ifAbsent = ifAbsent;
    }

    /** Loads it, once for each class loader, and returns why it cannot be used here, if it cannot. */
    public Optional<String> obstacle() {
        return OBSTACLES.computeIfAbsent(this, NativeLibrary::load);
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

    private Optional<String> load() {
        String folder = System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir"));
        try (InputStream library = resource(".so");
                InputStream flags = resource(".flags")) {
            if (library == null) {
                return Optional.of(ifAbsent);
            }
            // A library that cannot choose its instructions at run time comes with the flags that it was compiled with.
            List<String> lacking = flags == null
                    ? List.of()
                    : lacking(new String(flags.readAllBytes(), US_ASCII), Files.readString(Path.of("/proc/cpuinfo")));
            if (!lacking.isEmpty()) {
                return Optional.of("it was compiled for a processor with " + String.join(", ", lacking)
                        + ", which this one lacks");
            }
            unpackAndLoad(library, Path.of(folder));
        } catch (IOException | LinkageError | InvalidPathException | SecurityException | IllegalCallerException e) {
            return Optional.of("the native library cannot be loaded from " + folder + " (" + e.getMessage()
                    + "); if that folder is missing, read-only or mounted noexec, name another with -D"
                    + FOLDER_PROPERTY);
        }
        return isOfThisVersion()
                ? Optional.empty()
                : Optional.of("the native library is from another version of garblekit; build it again");
    }

    private boolean isOfThisVersion() {
        try {
            return switch (this) {
                case KERNELS -> Natives.interfaceVersion() == Natives.INTERFACE_VERSION;
                case OPENSSL -> OpenSslNatives.interfaceVersion() == OpenSslNatives.INTERFACE_VERSION;
                case LIBOTE -> LibOteNatives.interfaceVersion() == LibOteNatives.INTERFACE_VERSION;
            };
        } catch (LinkageError withoutThatEntry) {
            return false;
        }
    }

    private @Nullable InputStream resource(String ending) {
        return NativeLibrary.class.getResourceAsStream(platform() + "/" + file + ending);
    }

    private static String platform() {
        return System.getProperty("os.name", "").toLowerCase(Locale.ROOT) + "-"
                + System.getProperty("os.arch", "").replace("amd64", "x86_64");
    }

    private void unpackAndLoad(InputStream library, Path parent) throws IOException {
        // A fresh owner-only folder: nobody else can swap the file, and each class loader gets its own copy.
        Path folder = Files.createTempDirectory(parent, "garblekit");
        Path copy = folder.resolve(file + ".so").toAbsolutePath();
        try {
            Files.copy(library, copy);
            System.load(copy.toString());
        } finally {
            // A network file system may refuse while the library is mapped, which is no reason to do without it.
            Stream.of(copy, folder)
                    .map(Path::toFile)
                    .filter(left -> !left.delete())
                    .forEach(File::deleteOnExit);
        }
    }
}
