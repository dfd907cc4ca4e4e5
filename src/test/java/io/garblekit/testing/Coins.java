package io.garblekit.testing;

import io.garblekit.backend.Backend;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.primitive.Toolkit;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import java.util.SplittableRandom;

/** Repeatable randomness, whose next draws a test can also dictate. */
public final class Coins extends SecureRandom {
    private final transient Random stream;
    private final transient Deque<byte[]> forced = new ArrayDeque<>();

    public Coins(long seed) {
        this.stream = new Random(new SplittableRandom(seed).nextLong());
    }

    /** The next draw of exactly this length gives these bytes. */
    public synchronized void force(byte[] bytes) {
        forced.add(bytes.clone());
    }

    @Override
    public synchronized void nextBytes(byte[] bytes) {
        if (!forced.isEmpty() && forced.peek().length == bytes.length) {
            System.arraycopy(forced.remove(), 0, bytes, 0, bytes.length);
        } else {
            stream.nextBytes(bytes);
        }
    }

    public byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        nextBytes(bytes);
        return bytes;
    }

    public Buffer buffer(int length) {
        return Buffer.copyOf(bytes(length));
    }

    public Bits bits(int length) {
        return Bits.random(length, this);
    }

    public Toolkit toolkit() {
        return new Toolkit(Backend.AUTO.kernel(), new BufferPool(), this);
    }
}
