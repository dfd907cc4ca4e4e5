package io.garblekit.store;

import io.garblekit.io.PrivateFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * A few sealed bytes within a file's first sector, rewritten in place. That needs no free space and no journal. There is no
 * second copy to fall back on, since an older value would be a rollback: a torn write reads as damage.
 */
record SealedSlot(Path file, int offset, int length, Sealer sealer) {
    static int sealedBytes(int length) {
        return Sealer.NONCE_BYTES + length + Sealer.TAG_BYTES;
    }

    byte[] seal(byte[] value) {
        byte[] nonce = StoreKey.randomBytes(Sealer.NONCE_BYTES);
        return ByteBuffer.allocate(sealedBytes(length))
                .put(nonce)
                .put(sealer.seal(nonce, value))
                .array();
    }

    ByteBuffer read() throws IOException {
        byte[] bytes = new byte[sealedBytes(length)];
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            Sealer.readFully(in, offset, bytes, bytes.length);
        }
        return ByteBuffer.wrap(sealer.open(
                Arrays.copyOf(bytes, Sealer.NONCE_BYTES), Arrays.copyOfRange(bytes, Sealer.NONCE_BYTES, bytes.length)));
    }

    /** Returns once the disk has it. */
    void write(byte[] value) throws IOException {
        if (!Files.exists(file)) {
            throw new DamageException("it has been removed");
        }
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(offset);
            out.write(seal(value));
        }
        PrivateFiles.force(file);
    }
}
