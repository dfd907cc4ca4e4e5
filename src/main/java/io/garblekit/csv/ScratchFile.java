package io.garblekit.csv;

import io.garblekit.security.InvalidInputException;
import io.garblekit.security.JdkCrypto;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.CipherInputStream;
import javax.crypto.CipherOutputStream;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** A temporary file in parts. It holds private rows, so it has no name, and is encrypted under a key that is never stored. */
final class ScratchFile implements AutoCloseable {
    private static final int BLOCK_BYTES = 16;

    private final FileChannel channel;
    private final SecretKeySpec key;
    private final List<Long> starts = new ArrayList<>();

    ScratchFile() throws IOException {
        byte[] secret = new byte[BLOCK_BYTES];
        new SecureRandom().nextBytes(secret);
        this.key = new SecretKeySpec(secret, "AES");
        this.channel = FileChannel.open(
                Files.createTempFile("garblekit-", ".rows"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    static InvalidInputException failure(IOException cause) {
        return InvalidInputException.cannot(
                "sort the rows in the temporary folder", Path.of(System.getProperty("java.io.tmpdir")), cause);
    }

    /** Parts are numbered from 0. Close each before adding the next. */
    OutputStream addPart() throws IOException {
        starts.add(channel.position());
        return new CipherOutputStream(Channels.newOutputStream(channel), cipherOf(starts.size() - 1)) {
            @Override
            public void close() {
                // The channel serves the next part, and counter mode holds nothing back.
            }
        };
    }

    /** The stream does not end with the part. Any number of them can be open at once. */
    InputStream readPart(int part) {
        return new BufferedInputStream(new CipherInputStream(new From(starts.get(part)), cipherOf(part)));
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private Cipher cipherOf(int part) {
        return JdkCrypto.call("run AES in counter mode", () -> {
            Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
            byte[] counter = ByteBuffer.allocate(BLOCK_BYTES).putInt(part).array();
            cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(counter));
            return cipher;
        });
    }

    /** Reads at a position of its own. */
    private final class From extends InputStream {
        private long position;

        From(long position) {
            this.position = position;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = channel.read(ByteBuffer.wrap(target, offset, length), position);
            position += Math.max(count, 0);
            return count;
        }
    }
}
