package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.memory.Bits;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.bouncycastle.crypto.digests.SHA256Digest;

/** SHA-256 of a sequence of texts and values. */
public final class Fingerprint {
    private final SHA256Digest digest = new SHA256Digest();

    public Fingerprint add(String text) {
        return add(text.getBytes(UTF_8));
    }

    public Fingerprint add(Bits value) {
        return add(value.toBigEndian());
    }

    public String hex() {
        byte[] bytes = new byte[digest.getDigestSize()];
        new SHA256Digest(digest).doFinal(bytes, 0);
        return HexFormat.of().formatHex(bytes);
    }

    Fingerprint add(byte[] bytes) {
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array(), 0, Integer.BYTES);
        digest.update(bytes, 0, bytes.length);
        return this;
    }
}
