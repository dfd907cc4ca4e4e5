package io.garblekit.kernel.jni;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Unpacks the library from the jar into a private folder and loads it. */
public final class NativeLibrary {
    /** Names the folder to unpack into, where the temporary one is mounted {@code noexec}. */
    public static final String FOLDER_PROPERTY = "garblekit.tmpdir";

    private static final String FILE = "libgarblekit.so";

    /** Why the native kernels cannot be used here. */
    public static final class UnavailableException extends Exception {
        UnavailableException(String reason, @Nullable Throwable cause) {
            super(reason, cause);
        }
    }

    private NativeLibrary() {}

    /** Loads the library, once per class loader, and returns the features that this processor has. */
    public static Set<InstructionSet> load() throws UnavailableException {
        if (Once.FAILURE != null) {
            throw Once.FAILURE;
        }
        Set<InstructionSet> supported = EnumSet.allOf(InstructionSet.class);
        supported.removeIf(set -> (Natives.features() & set.flag) == 0);
        return supported;
    }

    private static final class Once {
        @SuppressWarnings("StaticAssignmentOfThrowable") // A failed load is remembered, not tried again.
        static final @Nullable UnavailableException FAILURE = attempt();
    }

    private static @Nullable UnavailableException attempt() {
        try {
            unpackAndLoad(FILE);
            if (Natives.interfaceVersion() != Natives.INTERFACE_VERSION) {
                return new UnavailableException("the native library is from another version of garblekit", null);
            }
            return (Natives.features() & InstructionSet.AESNI.flag) == 0
                    ? new UnavailableException("the processor lacks " + InstructionSet.AESNI.description(), null)
                    : null;
        } catch (UnavailableException e) {
            return e;
        } catch (LinkageError e) {
            return new UnavailableException("the native library is from another version of garblekit", e);
        }
    }

    /** A file of this platform's folder in the jar. */
    static @Nullable InputStream resource(String name) {
        return NativeLibrary.class.getResourceAsStream(platform() + "/" + name);
    }

    static void unpackAndLoad(String name) throws UnavailableException {
        String folder = System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir"));
        try (InputStream library = resource(name)) {
            if (library == null) {
                throw new UnavailableException("this jar has no native library for " + platform(), null);
            }
            unpackAndLoad(library, name, Path.of(folder));
        } catch (IOException | LinkageError | InvalidPathException | SecurityException | IllegalCallerException e) {
            throw new UnavailableException(
                    "the native library cannot be loaded from " + folder + " (" + e.getMessage()
                            + "); if that folder is missing, read-only or mounted noexec, name another with -D"
                            + FOLDER_PROPERTY,
                    e);
        }
    }

    private static String platform() {
        return System.getProperty("os.name", "").toLowerCase(Locale.ROOT) + "-"
                + System.getProperty("os.arch", "").replace("amd64", "x86_64");
    }

    private static void unpackAndLoad(InputStream library, String name, Path parent) throws IOException {
        // A fresh owner-only folder: nobody else can swap the file, and each class loader gets its own copy.
        Path folder = Files.createTempDirectory(parent, "garblekit");
        Path file = folder.resolve(name).toAbsolutePath();
        try {
            Files.copy(library, file);
            System.load(file.toString());
        } finally {
            // A network file system may refuse while the library is mapped, which is no reason to do without it.
            Stream.of(file, folder)
                    .map(Path::toFile)
                    .filter(left -> !left.delete())
                    .forEach(File::deleteOnExit);
        }
    }
}
