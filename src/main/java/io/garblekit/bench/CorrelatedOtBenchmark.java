package io.garblekit.bench;

import io.garblekit.channel.Channel;
import io.garblekit.config.Settings;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.SoftSpoken;
import io.garblekit.ot.SoftSpokenReceiver;
import io.garblekit.ot.SoftSpokenSender;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** SoftSpoken's correlated OTs with random bits between two threads, over loopback without TLS, after the base OTs. */
record CorrelatedOtBenchmark(SoftSpoken ot, Toolkit toolkit) implements Benchmark {
    private static final int BATCH = 1 << 22;
    private static final int BATCHES = 8;
    private static final Domain DOMAIN = Domain.of("bench");

    /** What one side has measured, and its keys or MACs of the last batch. */
    private record Timed(long nanos, long bytesSent, Buffer blocks) {}

    @Override
    public Figures runOnce() {
        Buffer delta = Buffer.allocate(Buffer.BLOCK).randomize(toolkit.random());
        Buffer bits = Buffer.allocate(Bits.bytesFor(BATCH));
        Settings settings = Settings.forParties(List.of()).with("transport", "plaintext", "bench");
        List<Timed> sides =
                BareChannel.run(settings, (role, channel) -> role == 0 ? send(channel, delta) : receive(channel, bits));
        Timed sender = sides.get(0);
        Timed receiver = sides.get(1);
        Benchmark.requireCorrect(toolkit.xorWhere(sender.blocks(), delta, bits).contentEquals(receiver.blocks()));

        double transfers = (double) BATCH * BATCHES;
        return new Figures("malicious correlated OT, SoftSpoken with k = " + ot.k())
                .add("", "M OT/s", 1e3 * transfers / (double) Math.max(sender.nanos(), receiver.nanos()))
                .add(", traffic", "bytes per OT", (double) (sender.bytesSent() + receiver.bytesSent()) / transfers);
    }

    private Timed send(Channel channel, Buffer delta) {
        Buffer keys = Buffer.allocate(BATCH * Buffer.BLOCK);
        try (SoftSpokenSender sender = ot.sender(channel, Toolkit.on(toolkit.kernel()), DOMAIN, delta)) {
            return time(channel, keys, sender::extendRandom);
        }
    }

    private Timed receive(Channel channel, Buffer bits) {
        Buffer macs = Buffer.allocate(BATCH * Buffer.BLOCK);
        try (SoftSpokenReceiver receiver = ot.receiver(channel, Toolkit.on(toolkit.kernel()), DOMAIN)) {
            return time(channel, macs, blocks -> receiver.extendRandom(bits, blocks));
        }
    }

    private static Timed time(Channel channel, Buffer blocks, Consumer<Buffer> batch) {
        channel.takeTraffic();
        long start = System.nanoTime();
        IntStream.range(0, BATCHES).forEach(unused -> batch.accept(blocks));
        return new Timed(System.nanoTime() - start, channel.takeTraffic().bytesSent(), blocks);
    }
}
