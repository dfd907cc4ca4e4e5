package io.garblekit.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.annotation.Internal;
import io.garblekit.io.FileErrors;
import io.garblekit.io.PrivateFiles;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.JdkCrypto;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** The secret from which all keys of a store's files are derived. It has nothing to do with a party's TLS key. */
public final class StoreKey {
    private static final int BYTES = 32;
    private static final int FEWEST_BYTES = 16;
    private static final String MAC = "HmacSHA256";

    private final SecretKey key;
    private final KeyOrigin origin;

    /** Wipes the bytes. */
    StoreKey(byte[] bytes) {
        this(bytes, KeyOrigin.GIVEN);
    }

    private StoreKey(byte[] bytes, KeyOrigin origin) {
        this.key = new SecretKeySpec(bytes, MAC);
        this.origin = origin;
        Arrays.fill(bytes, (byte) 0);
    }

    public static StoreKey random() {
        return new StoreKey(randomBytes(BYTES));
    }

    /** Writes a new key file for its owner only. It never overwrites. */
    public static StoreKey generate(Path file) {
        StoreKey key = unsaved();
        PrivateFiles.create(file, key.toText());
        return key;
    }

    /** Returns a new key that {@link #overwrite} will save. */
    @Internal
    public static StoreKey unsaved() {
        return new StoreKey(randomBytes(BYTES), KeyOrigin.GENERATED);
    }

    /** Writes this key over the one in the file, in place, since a file that is only replaced stays on the disk. */
    @Internal
    public void overwrite(Path file) {
        FileErrors.OF_INPUT.run("write", file, () -> {
            try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
                out.write(toText().getBytes(UTF_8));
                out.setLength(out.getFilePointer());
            }
            PrivateFiles.force(file);
        });
    }

    /** Reads a file of 64 hex digits. */
    public static StoreKey read(Path file) {
        String digits = PrivateFiles.read(file, "the store's key").strip();
        if (!digits.matches("\\p{XDigit}{" + 2 * BYTES + "}")) {
            throw new InvalidInputException(file + " is not a store's key, which is " + 2 * BYTES + " hex digits");
        }
        return new StoreKey(HexFormat.of().parseHex(digits));
    }

    /** Any random key of at least 128 bits whose bytes can be read. */
    public static StoreKey of(SecretKey key) {
        byte[] bytes = key.getEncoded();
        if (bytes == null || bytes.length < FEWEST_BYTES) {
            throw new InvalidInputException("a store's key must be readable, and have at least 128 bits");
        }
        return new StoreKey(bytes);
    }

    public static StoreKey from(KeyStore keys, String alias, char[] password) {
        try {
            if (keys.getKey(alias, password) instanceof SecretKey secret) {
                return of(secret);
            }
        } catch (GeneralSecurityException e) {
            throw new InvalidInputException("cannot open the key '" + alias + "'; is the password right?", e);
        }
        throw new InvalidInputException("the key store has no secret key named '" + alias + "'");
    }

    KeyOrigin origin() {
        return origin;
    }

    boolean isSameAs(StoreKey other) {
        return key.equals(other.key);
    }

    private String toText() {
        return HexFormat.of().formatHex(key.getEncoded()) + "\n";
    }

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }

    /** Returns an independent key for each purpose and salt. */
    StoreKey child(String purpose, byte[] salt) {
        return new StoreKey(derive(purpose, salt));
    }

    byte[] derive(String purpose, byte[] salt) {
        return JdkCrypto.call("compute HMAC-SHA-256", () -> {
            Mac mac = Mac.getInstance(MAC);
            mac.init(key);
            mac.update(purpose.getBytes(UTF_8));
            mac.update((byte) 0);
            return mac.doFinal(salt);
        });
    }
}
