package io.garblekit.channel.tls;

import io.garblekit.security.InvalidInputException;
import io.garblekit.security.JdkCrypto;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A value that is read again when its files change, such as a certificate that is renewed. It looks at them when it is asked, and
 * at most twice a second. While they cannot be read, as in the middle of a renewal, it warns once and keeps the last value. It is thread-safe.
 *
 * <pre>{@code
 * builder.tls(Reloading.of(() -> Credentials.read(key, certificate), List.of(key, certificate)));
 * }</pre>
 */
public final class Reloading<T> implements Supplier<T> {
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final Logger LOG = LoggerFactory.getLogger(Reloading.class);

    private final Supplier<T> reader;
    private final List<Path> files;

    // The monitor guards these.
    private T value;
    private byte[] contents;
    private long lastLook = System.nanoTime();

    private Reloading(Supplier<T> reader, List<Path> files) {
        this.reader = reader;
        this.files = List.copyOf(files);
        this.contents = digestOf(files);
        this.value = reader.get();
    }

    /** Reads the value at once, and throws what the reader throws. */
    public static <T> Reloading<T> of(Supplier<T> reader, List<Path> files) {
        return new Reloading<>(reader, files);
    }

    @Override
    public synchronized T get() {
        if (System.nanoTime() - lastLook >= PAUSE.toNanos()) {
            lastLook = System.nanoTime();
            byte[] now = digestOf(files);
            if (!Arrays.equals(now, contents)) {
                contents = now;
                readAgain();
            }
        }
        return value;
    }

    private void readAgain() {
        try {
            value = reader.get();
            LOG.info("Read {} again", files);
        } catch (InvalidInputException e) {
            LOG.warn("Keeping what was read from {} before: {}", files, e.getMessage());
        }
    }

    /** Times and sizes would miss a link that is turned to another file, which is how Kubernetes renews a secret. */
    private static byte[] digestOf(List<Path> files) {
        MessageDigest digest = JdkCrypto.sha256();
        for (Path file : files) {
            // A pipe can be read only once, and that is the reader's turn.
            if (Files.isRegularFile(file)) {
                // Unlike a channel, this stream works on a thread that is interrupted.
                try (InputStream in = new FileInputStream(file.toFile())) {
                    digest.update(in.readNBytes(PemFiles.MAX_BYTES));
                } catch (IOException unreadable) {
                    // The reader says why.
                }
            }
        }
        return digest.digest();
    }
}
