package io.garblekit.primitive;

import io.garblekit.kernel.CipherKernel;
import io.garblekit.memory.Buffer;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** SHA-256, with batches in the kernel. */
final class Sha256 implements Hash {
    /** Only ever cloned: looking the algorithm up costs more than a short hash. */
    private static final MessageDigest BLANK = lookUp();

    private final CipherKernel kernel;

    Sha256(CipherKernel kernel) {
        this.kernel = kernel;
    }

    @Override
    public byte[] digest(Domain domain, byte[]... parts) {
        return ofParts(domain.prefix(Domain.Use.PARTS), parts);
    }

    @Override
    public void digestEach(Domain domain, Buffer messages, Buffer digests) {
        kernel.sha256(domain.prefix(Domain.Use.BATCH), 0, 1, messages, digests);
    }

    @Override
    public void digestAlike(Domain domain, Buffer messages, Buffer digests) {
        kernel.sha256(domain.prefix(Domain.Use.BATCH), 0, 0, messages, digests);
    }

    static byte[] ofParts(byte[] prefix, byte[]... parts) {
        MessageDigest sha256 = newDigest();
        sha256.update(prefix);
        for (byte[] part : parts) {
            sha256.update(ByteBuffer.allocate(Integer.BYTES).putInt(part.length).array());
            sha256.update(part);
        }
        return sha256.digest();
    }

    private static MessageDigest newDigest() {
        try {
            return (MessageDigest) BLANK.clone();
        } catch (CloneNotSupportedException ofAnotherProvider) {
            return lookUp();
        }
    }

    private static MessageDigest lookUp() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
