package io.garblekit.bench;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.XorCode;
import io.garblekit.commitment.XorCommitments;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtensions;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.program.Terminal;
import java.util.List;

/** Committing to random blocks and opening them as a batch, over loopback, with a thread for each party. */
record CommitmentBenchmark(Settings settings, int count) implements Benchmark {
    private static final int PER_MESSAGE = 6144;
    private static final Domain DOMAIN = Domain.of("bench");

    private record Timed(double setUp, double commit, double open, long lastValue) {}

    @Override
    public Figures runOnce() {
        List<Timed> sides = BareChannel.run(settings, this::play);
        Timed receiver = sides.get(1);
        Benchmark.requireCorrect(receiver.lastValue() == sides.get(0).lastValue());
        Figures figures = new Figures("");
        String name = Terminal.format("%,d commitments, ", count);
        figures.add(name + "commit", "microseconds each", receiver.commit() / count);
        figures.add(name + "commit with base OTs", "microseconds each", (receiver.setUp() + receiver.commit()) / count);
        figures.add(name + "decommit", "microseconds each", receiver.open() / count);
        return figures;
    }

    private Timed play(int role, Channel channel) {
        Toolkit toolkit = Toolkit.create(JobConfig.options(settings).backend());
        XorCode code = new XorCode(40);
        Buffer items = Buffer.allocate(count * code.itemBytes());
        long start = System.nanoTime();
        try (XorCommitments side = role == 0
                ? XorCommitments.committer(channel, toolkit, DOMAIN, code, OtExtensions.kos())
                : XorCommitments.receiver(channel, toolkit, DOMAIN, code, OtExtensions.kos())) {
            XorCommitments.Tasks tasks = XorCommitments.Tasks.inOrder(channel);
            long ready = System.nanoTime();
            side.commit(items, tasks);
            long committed = System.nanoTime();
            int part = PER_MESSAGE * code.itemBytes();
            side.openBatch(
                    (count - 1) / PER_MESSAGE + 1,
                    (task, open) -> open.accept(items.slice(task * part, Math.min(part, items.size() - task * part))),
                    tasks);
            return new Timed(
                    (ready - start) / 1e3,
                    (committed - ready) / 1e3,
                    (System.nanoTime() - committed) / 1e3,
                    items.getLong(items.size() - code.itemBytes()));
        }
    }
}
