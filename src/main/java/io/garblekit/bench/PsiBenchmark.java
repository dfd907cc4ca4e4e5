package io.garblekit.bench;

import io.garblekit.channel.Channel;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtensions;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.program.Terminal;
import io.garblekit.psi.PsiReceiver;
import io.garblekit.psi.PsiRun;
import io.garblekit.psi.PsiSender;
import io.garblekit.psi.PsiSizes;
import io.garblekit.psi.TwoPhasePsi;
import java.util.List;
import java.util.stream.IntStream;

/** Prepared intersections with output to both parties, one after another, over loopback. */
record PsiBenchmark(Settings settings, TwoPhasePsi<?> psi, PsiSizes sizes, int mostExecutions) implements Benchmark {
    private static final int EXECUTIONS = 256;
    private static final Domain DOMAIN = Domain.of("bench");

    @Override
    public Figures runOnce() {
        return BareChannel.run(settings, this::play).get(0);
    }

    private Figures play(int role, Channel channel) {
        Toolkit toolkit = Toolkit.create(JobConfig.options(settings).backend());
        int count = Math.min(mostExecutions, EXECUTIONS);
        try (Arena arena = toolkit.arena()) {
            List<List<Buffer>> states = IntStream.range(0, 2)
                    .mapToObj(sender -> prepare(sender, sender == role, count, channel, toolkit, arena))
                    .toList();
            // The sets share their first item only.
            Buffer set = arena.blocks(sizes.items());
            set.slice(Buffer.BLOCK, set.size() - Buffer.BLOCK).randomize(toolkit.random());
            channel.send("ready", arena.take(0));
            channel.receive("ready", arena.take(0));
            channel.takeTraffic();

            long start = System.nanoTime();
            for (int i = 0; i < count; i++) {
                try (Arena scratch = toolkit.arena()) {
                    PsiSender sender =
                            psi.sender(run(toolkit, role, i), states.get(role).get(i), set, scratch);
                    PsiReceiver receiver = psi.receiver(
                            run(toolkit, 1 - role, i), states.get(1 - role).get(i), set, scratch);
                    channel.coalesce(() -> intersect(sender, receiver, channel));
                }
            }
            String name = Terminal.format("ks=%d, B=%d, %s PSI", sizes.itemBits(), sizes.items(), psi.name());
            return new Figures("")
                    .add(name, "ms", (System.nanoTime() - start) / 1e6 / count)
                    .add(
                            name + " traffic",
                            "bytes each way",
                            (double) channel.takeTraffic().bytesSent() / count);
        }
    }

    private void intersect(PsiSender sender, PsiReceiver receiver, Channel channel) {
        receiver.sendRequest(channel);
        sender.commit(channel);
        receiver.receiveCommitment(channel);
        sender.open(channel);
        Benchmark.requireCorrect(receiver.open(channel).equals(Bits.of(sizes.items(), item -> item == 0 ? 1 : 0)));
    }

    private List<Buffer> prepare(
            int sender, boolean sending, int count, Channel channel, Toolkit toolkit, Arena arena) {
        Domain domain = DOMAIN.child("OT", sender);
        int each = sizes.transfers();
        if (sending) {
            try (OtSender ot = OtExtensions.kos().sender(channel, toolkit, domain);
                    SenderBatch ots = ot.extend(count * each)) {
                return IntStream.range(0, count)
                        .mapToObj(i -> psi.prepareSender(run(toolkit, sender, i), ots, i * each, channel, arena))
                        .toList();
            }
        }
        try (OtReceiver ot = OtExtensions.kos().receiver(channel, toolkit, domain);
                ReceiverBatch ots = ot.extend(Bits.random(count * each, toolkit.random()))) {
            return IntStream.range(0, count)
                    .mapToObj(i -> psi.prepareReceiver(run(toolkit, sender, i), ots, i * each, channel, arena))
                    .toList();
        }
    }

    private PsiRun run(Toolkit toolkit, int sender, int execution) {
        return new PsiRun(toolkit, DOMAIN.child("PSI from " + sender, execution), sizes);
    }
}
