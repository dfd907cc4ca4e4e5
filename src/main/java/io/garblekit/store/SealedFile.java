package io.garblekit.store;

import io.garblekit.io.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A small encrypted file that is replaced whole: a random salt, and the contents sealed under a key for that salt. */
record SealedFile(Path path, StoreKey key, String purpose) {
    private static final int SALT_BYTES = 32;

    void write(byte[] contents) throws IOException {
        PrivateFiles.replaceForFolderOwner(path, seal(key, purpose, contents));
    }

    byte[] read() throws IOException {
        return open(key, purpose, Files.readAllBytes(path));
    }

    static byte[] seal(StoreKey key, String purpose, byte[] contents) {
        byte[] salt = StoreKey.randomBytes(SALT_BYTES);
        byte[] sealed = new Sealer(key, purpose, salt).seal(Sealer.nonce(0), contents);
        return ByteBuffer.allocate(SALT_BYTES + sealed.length)
                .put(salt)
                .put(sealed)
                .array();
    }

    static byte[] open(StoreKey key, String purpose, byte[] bytes) throws DamageException {
        if (bytes.length < SALT_BYTES + Sealer.TAG_BYTES) {
            throw new DamageException("it is cut short");
        }
        return new Sealer(key, purpose, Arrays.copyOf(bytes, SALT_BYTES))
                .open(Sealer.nonce(0), Arrays.copyOfRange(bytes, SALT_BYTES, bytes.length));
    }
}
