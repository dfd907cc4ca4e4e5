package io.garblekit.bench;

import io.garblekit.channel.Channel;
import io.garblekit.config.Settings;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.Malicious;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Malicious random OTs between two threads, over loopback without TLS, after the base OTs. */
record OtBenchmark(String name, OtExtension<Malicious> extension, Toolkit toolkit) implements Benchmark {
    private static final int BATCH = 1 << 17;
    private static final int BATCHES = 128;
    /** The messages are taken a range at a time, as the protocols' tasks take them. */
    private static final int RANGE = 1 << 12;

    private static final Domain DOMAIN = Domain.of("bench");

    /** What one side has measured, and its messages of the last range. */
    private record Timed(long nanos, long bytesSent, Buffer last) {}

    @Override
    public Figures runOnce() {
        Bits choices = Bits.random(BATCH, toolkit.random());
        Settings settings = Settings.forParties(List.of()).with("transport", "plaintext", "bench");
        List<Timed> sides =
                BareChannel.run(settings, (role, channel) -> role == 0 ? send(channel) : receive(channel, choices));
        Timed sender = sides.get(0);
        Timed receiver = sides.get(1);
        try (Arena arena = toolkit.arena()) {
            Benchmark.requireCorrect(toolkit.select(sender.last(), choices.slice(BATCH - RANGE, RANGE), arena)
                    .contentEquals(receiver.last()));
        }
        double transfers = (double) BATCH * BATCHES;
        return new Figures("")
                .add(
                        "malicious random OT, " + name,
                        "M OT/s",
                        1e3 * transfers / (double) Math.max(sender.nanos(), receiver.nanos()))
                .add(
                        "traffic, " + name,
                        "bytes per OT",
                        (double) (sender.bytesSent() + receiver.bytesSent()) / transfers);
    }

    private Timed send(Channel channel) {
        try (OtSender sender = extension.sender(channel, toolkit, DOMAIN)) {
            return timeBatches(channel, 2, last -> {
                try (SenderBatch batch = sender.extend(BATCH)) {
                    takeAll((first, scratch) -> batch.random(first, RANGE, scratch), last);
                }
            });
        }
    }

    private Timed receive(Channel channel, Bits choices) {
        try (OtReceiver receiver = extension.receiver(channel, toolkit, DOMAIN)) {
            return timeBatches(channel, 1, last -> {
                try (ReceiverBatch batch = receiver.extend(choices)) {
                    takeAll((first, scratch) -> batch.random(first, RANGE, scratch), last);
                }
            });
        }
    }

    private static Timed timeBatches(Channel channel, int messagesEach, Consumer<Buffer> batch) {
        Buffer last = Buffer.allocate(messagesEach * RANGE * Buffer.BLOCK);
        channel.takeTraffic();
        long start = System.nanoTime();
        IntStream.range(0, BATCHES).forEach(unused -> batch.accept(last));
        return new Timed(System.nanoTime() - start, channel.takeTraffic().bytesSent(), last);
    }

    private void takeAll(BiFunction<Integer, Arena, Buffer> range, Buffer last) {
        for (int first = 0; first < BATCH; first += RANGE) {
            try (Arena scratch = toolkit.arena()) {
                Buffer messages = range.apply(first, scratch);
                if (first + RANGE == BATCH) {
                    last.copyFrom(messages);
                }
            }
        }
    }
}
