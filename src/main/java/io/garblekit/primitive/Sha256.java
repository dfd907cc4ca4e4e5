package io.garblekit.primitive;

import io.garblekit.kernel.CipherKernel;
import io.garblekit.memory.Buffer;
import io.garblekit.security.JdkCrypto;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** SHA-256, with batches in the kernel. */
record Sha256(CipherKernel kernel) implements Hash {
    /** It is only ever cloned, since looking the algorithm up costs more than a short hash. */
    private static final MessageDigest BLANK = JdkCrypto.sha256();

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
            return JdkCrypto.sha256();
        }
    }
}
