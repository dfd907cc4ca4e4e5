package io.garblekit.primitive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.kernel.CipherKernel;
import io.garblekit.memory.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What a hash is for: a path of names and numbers, such as run, batch, circuit and purpose, compressed to a tag. Values
 * hashed in different domains are unrelated. Both parties must use the same domain, and a fresh one for each run.
 */
public final class Domain {
    public static final int BYTES = 32;

    private static final Domain ROOT = new Domain(new byte[BYTES]);

    private final byte[] tag;

    private Domain(byte[] tag) {
        this.tag = tag;
    }

    public static Domain of(String name) {
        return ROOT.child(name);
    }

    /** The domain whose {@link #tag} was stored in the buffer. */
    public static Domain read(Buffer tag) {
        return new Domain(tag.slice(0, BYTES).toArray());
    }

    public Domain child(String name) {
        return child(name, new byte[0]);
    }

    public Domain child(String name, long number) {
        return child(name, ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    }

    public Domain child(String name, byte[] data) {
        return new Domain(Sha256.ofParts(prefix(Use.CHILD), name.getBytes(UTF_8), data));
    }

    public byte[] tag() {
        return tag.clone();
    }

    /** Keeps apart the three ways in which a tag enters SHA-256. */
    enum Use {
        CHILD('c'),
        PARTS('p'),
        BATCH('b');

        private final byte marker;

        Use(char marker) {
            this.marker = (byte) marker;
        }
    }

    /** Returns one whole block of SHA-256 input. */
    byte[] prefix(Use use) {
        byte[] prefix = Arrays.copyOf(tag, CipherKernel.PREFIX_BYTES);
        prefix[BYTES] = use.marker;
        return prefix;
    }
}
