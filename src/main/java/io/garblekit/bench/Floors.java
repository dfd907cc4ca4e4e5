package io.garblekit.bench;

import io.garblekit.channel.Channel;
import io.garblekit.config.Settings;
import io.garblekit.kernel.CipherKernel;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import java.util.stream.Stream;

/** What this machine does at best: AES and SHA-256 on one thread and in its cache, and a channel with both ends here. */
record Floors(
        double aesBlocksPerSecond, double hashedBytesPerSecond, double sentBytesPerSecond, double roundTripSeconds) {
    private static final long NANOS = 100_000_000;
    private static final int CACHED_BYTES = 16 << 10;
    private static final int MESSAGE_BYTES = 256 << 10;
    private static final int MESSAGES = 256;
    private static final int ROUND_TRIPS = 200;
    private static final int SPELLS = 8;
    /** The widest kernel hashes so many messages at once. */
    private static final int HASHED_TOGETHER = 16;

    private record Pace(double bytesPerSecond, double roundTripSeconds) {}

    static Floors measure(Toolkit toolkit, Settings settings) {
        Kernel kernel = toolkit.kernel();
        Buffer data = Buffer.allocate(CACHED_BYTES);
        Buffer key = Buffer.allocate(Buffer.BLOCK);
        Buffer digests = Buffer.allocate(HASHED_TOGETHER * CipherKernel.DIGEST_BYTES);
        byte[] prefix = new byte[CipherKernel.PREFIX_BYTES];
        double aes = Benchmark.perSecond(NANOS, () -> kernel.ciphers().aesCtr(key, 0, 0, data))
                * CACHED_BYTES
                / Buffer.BLOCK;
        double sha =
                Benchmark.perSecond(NANOS, () -> kernel.ciphers().sha256(prefix, 0, 1, data, digests)) * CACHED_BYTES;

        Pace pace = BareChannel.run(settings, (role, channel) -> bestPaceOf(channel, role == 0))
                .get(0);
        return new Floors(aes, sha, pace.bytesPerSecond(), pace.roundTripSeconds());
    }

    /** If the work were spread evenly over all processors. At its best rate the channel keeps one busy at each end. */
    double secondsFor(long bytes, long aesBlocks) {
        int processors = Runtime.getRuntime().availableProcessors();
        double sending = Math.min(2, processors) * (double) bytes / sentBytesPerSecond;
        return (sending + (double) aesBlocks / aesBlocksPerSecond) / processors;
    }

    Figures figures() {
        return new Figures("")
                .add("floor, AES", "M blocks/s", aesBlocksPerSecond / 1e6)
                .add("floor, SHA-256", "GB/s", hashedBytesPerSecond / 1e9)
                .add("floor, channel", "GB/s", sentBytesPerSecond / 1e9)
                .add("floor, round trip", "ms", roundTripSeconds * 1e3);
    }

    /** Returns the best of several spells, since the first ones wait for the JIT compiler. */
    private static Pace bestPaceOf(Channel channel, boolean leads) {
        Buffer message = Buffer.allocate(MESSAGE_BYTES);
        return Stream.generate(() -> paceOf(channel, leads, message))
                .limit(SPELLS)
                .reduce((a, b) -> new Pace(
                        Math.max(a.bytesPerSecond(), b.bytesPerSecond()),
                        Math.min(a.roundTripSeconds(), b.roundTripSeconds())))
                .orElseThrow();
    }

    private static Pace paceOf(Channel channel, boolean leads, Buffer message) {
        Buffer ping = message.slice(0, 1);
        long start = System.nanoTime();
        for (int i = 0; i < ROUND_TRIPS; i++) {
            pass(channel, leads, ping);
            pass(channel, !leads, ping);
        }
        long middle = System.nanoTime();
        for (int i = 0; i < MESSAGES; i++) {
            pass(channel, leads, message);
        }
        pass(channel, !leads, ping);
        return new Pace(
                1e9 * MESSAGES * MESSAGE_BYTES / (double) (System.nanoTime() - middle),
                (double) (middle - start) / 1e9 / ROUND_TRIPS);
    }

    private static void pass(Channel channel, boolean sends, Buffer message) {
        if (sends) {
            channel.send("floor", message);
        } else {
            channel.receive("floor", message);
        }
    }
}
