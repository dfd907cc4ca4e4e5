package io.garblekit.kernel.portable;

import io.garblekit.memory.Buffer;
import io.garblekit.security.JdkCrypto;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** The JDK's AES-128 on a few blocks at a time, each given as two little-endian halves. */
@SuppressWarnings("ByteBufferBackingArray") // All three buffers are allocated here.
final class BlockCipher {
    private final Cipher aes;
    private final ByteBuffer key = bytes(1);
    private final ByteBuffer plain;
    private final ByteBuffer encrypted;

    BlockCipher(int maxBlocks) {
        aes = JdkCrypto.call("run AES", () -> Cipher.getInstance("AES/ECB/NoPadding"));
        plain = bytes(maxBlocks);
        encrypted = bytes(maxBlocks);
    }

    void setKey(long low, long high) {
        try {
            aes.init(
                    Cipher.ENCRYPT_MODE,
                    new SecretKeySpec(key.putLong(0, low).putLong(8, high).array(), "AES"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES refused a 128-bit key", e);
        }
    }

    /** Returns the gate hash {@code AES(σ(x)) ⊕ σ(x)}. */
    Block hash(Block x) {
        set(0, x.high(), x.high() ^ x.low());
        encrypt(1);
        return new Block(fedForward(0, 0), fedForward(0, 8));
    }

    void set(int block, long low, long high) {
        plain.putLong(block * Buffer.BLOCK, low).putLong(block * Buffer.BLOCK + 8, high);
    }

    void encrypt(int blocks) {
        try {
            aes.update(plain.array(), 0, blocks * Buffer.BLOCK, encrypted.array());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES refused whole blocks", e);
        }
    }

    long low(int block) {
        return encrypted.getLong(block * Buffer.BLOCK);
    }

    long high(int block) {
        return encrypted.getLong(block * Buffer.BLOCK + 8);
    }

    /** Returns one half of {@code AES(x) ⊕ x}; {@code half} is the byte offset, 0 or 8. */
    long fedForward(int block, int half) {
        int at = block * Buffer.BLOCK + half;
        return encrypted.getLong(at) ^ plain.getLong(at);
    }

    void xorInto(Buffer data) {
        for (int at = 0; at < data.size(); at++) {
            data.putByte(at, data.getByte(at) ^ encrypted.get(at));
        }
    }

    void wipe() {
        for (ByteBuffer secret : List.of(key, plain, encrypted)) {
            Arrays.fill(secret.array(), (byte) 0);
        }
    }

    private static ByteBuffer bytes(int blocks) {
        return ByteBuffer.allocate(blocks * Buffer.BLOCK).order(ByteOrder.LITTLE_ENDIAN);
    }
}
