package io.garblekit.bench;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.config.NetworkConfig;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;

/** Malicious random OTs between two threads, over loopback without TLS, after the base OTs. */
final class OtBenchmark implements Benchmark {
    private static final int BATCH = 1 << 17;
    private static final int BATCHES = 128;
    /** The messages are taken a range at a time, as the protocols' tasks take them. */
    private static final int RANGE = 1 << 12;

    private static final List<String> NAMES = List.of("sender", "receiver");
    private static final Domain DOMAIN = Domain.of("bench");

    private final String name;
    private final OtExtension<Malicious> extension;
    private final Toolkit toolkit;

    OtBenchmark(String name, OtExtension<Malicious> extension, Toolkit toolkit) {
        this.name = name;
        this.extension = extension;
        this.toolkit = toolkit;
    }

    @Override
    public Figures runOnce() {
        Settings settings = Settings.forParties(NAMES).with("transport", "plaintext", "bench");
        List<NettyNetwork> networks = new NetworkConfig(settings).startOnLoopback(NAMES);
        Bits choices = Bits.random(BATCH, toolkit.random());
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try (Arena arena = toolkit.arena();
                Channel channel = networks.get(1).connect(NAMES.get(1), NAMES.get(0))) {
            Buffer lastPairs = arena.blocks(2 * RANGE);
            CompletableFuture<Long> sender =
                    CompletableFuture.supplyAsync(() -> send(networks.get(0), lastPairs), thread);
            try (OtReceiver receiver = extension.receiver(channel, toolkit, DOMAIN)) {
                Buffer last = arena.blocks(RANGE);
                channel.takeTraffic();
                long start = System.nanoTime();
                for (int i = 0; i < BATCHES; i++) {
                    try (ReceiverBatch batch = receiver.extend(choices)) {
                        takeAll((first, scratch) -> batch.random(first, RANGE, scratch), last);
                    }
                }
                long bytes = sender.join() + channel.takeTraffic().bytesSent();
                double rate = 1e3 * BATCH * BATCHES / (double) (System.nanoTime() - start);
                Benchmark.requireCorrect(toolkit.select(lastPairs, choices.slice(BATCH - RANGE, RANGE), arena)
                        .contentEquals(last));
                Figures figures = new Figures("");
                figures.add("malicious random OT, " + name, "M OT/s", rate);
                figures.add("traffic, " + name, "bytes per OT", (double) bytes / BATCH / BATCHES);
                return figures;
            }
        } finally {
            thread.shutdown();
            networks.forEach(NettyNetwork::close);
        }
    }

    /** Returns the bytes that it has sent. */
    private long send(Network network, Buffer lastPairs) {
        try (Channel channel = network.connect(NAMES.get(0), NAMES.get(1));
                OtSender sender = extension.sender(channel, toolkit, DOMAIN)) {
            channel.takeTraffic();
            for (int i = 0; i < BATCHES; i++) {
                try (SenderBatch batch = sender.extend(BATCH)) {
                    takeAll((first, scratch) -> batch.random(first, RANGE, scratch), lastPairs);
                }
            }
            return channel.takeTraffic().bytesSent();
        }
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
