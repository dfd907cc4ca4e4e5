package io.garblekit.kernel.jni;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Optional;

/** What Windows knows of a file and the JDK does not tell: its number on the volume, and when it last changed in any way. */
public final class WindowsFiles {
    /** Windows counts tenths of a microsecond from here. */
    private static final Instant EPOCH = Instant.parse("1601-01-01T00:00:00Z");

    private static final long TICKS_PER_SECOND = 10_000_000;

    public record Identity(long number, FileTime change) {}

    private WindowsFiles() {}

    /** Returns nothing on another system, or without the native library. */
    public static Optional<Identity> identityOf(Path file) throws IOException {
        if (!Platform.NAME.startsWith("windows")
                || NativeLibrary.KERNELS.obstacle().isPresent()) {
            return Optional.empty();
        }
        // This prefix lifts the limit on a path's length.
        String path = file.toAbsolutePath().normalize().toString();
        String unlimited = path.startsWith("\\\\") ? "\\\\?\\UNC" + path.substring(1) : "\\\\?\\" + path;
        long[] found = new long[2];
        if (!identify((unlimited + '\0').toCharArray(), found)) {
            throw Files.exists(file)
                    ? new FileSystemException(path, null, "Windows does not tell its number")
                    : new NoSuchFileException(path);
        }
        Instant change = EPOCH.plusSeconds(found[1] / TICKS_PER_SECOND).plusNanos(found[1] % TICKS_PER_SECOND * 100);
        return Optional.of(new Identity(found[0], FileTime.from(change)));
    }

    private static native boolean identify(char[] pathEndingInZero, long[] identity);
}
