package io.garblekit.service.credentials;

import io.garblekit.Outputs;
import io.garblekit.io.PrivateFiles;
import io.garblekit.security.CheatingException;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The key's check value, which the front keeps in a file. Every execution must give the same, or some share was wrong. */
public final class KeyCheck {
    private final Path file;
    private volatile byte @Nullable [] expected;

    private KeyCheck(Path file, byte @Nullable [] expected) {
        this.file = file;
        this.expected = expected;
    }

    public static KeyCheck read(Path file) {
        String digits = PrivateFiles.read(file, "the key check").strip();
        if (!digits.matches("\\p{XDigit}{" + 2 * CredentialJob.BYTES + "}")) {
            throw new InvalidInputException(
                    file + " is not a key check, which is " + 2 * CredentialJob.BYTES + " hex digits");
        }
        return new KeyCheck(file, HexFormat.of().parseHex(digits));
    }

    /** Suits a new key: if the file is not there, the first execution defines the key, and its check value is written. */
    public static KeyCheck readOrLearn(Path file) {
        return Files.exists(file) ? read(file) : new KeyCheck(file, null);
    }

    /** It depends on the shares alone, so a failure tells a cheater nothing about the block. */
    void require(Outputs outputs) {
        byte[] found = outputs.bytes(CredentialJob.CHECK);
        if (expected == null) {
            PrivateFiles.create(file, HexFormat.of().formatHex(found) + "\n");
            expected = found;
        }
        CheatingException.unless(MessageDigest.isEqual(expected, found), "a key server has used a wrong share");
    }
}
