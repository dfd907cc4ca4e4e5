package io.garblekit.bench;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.Report;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.engine.ConnectionOptions;
import io.garblekit.engine.PartyConnection;
import io.garblekit.engine.handshake.PeerHello;
import io.garblekit.memory.Bits;
import io.garblekit.memory.JvmMemory;
import io.garblekit.primitive.Toolkit;
import io.garblekit.program.GivenInputs;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One party's part in one run of a benchmark. It can travel to another process, since a benchmark's inputs are no secret. */
record PartyRun(String party, Map<String, Bits> inputs, Load load) {
    /** So many batches of one size or, if {@code singly} is not 0, one batch of which so many run one by one. */
    record Load(int batch, int batches, int singly) {
        static Load batch(int count) {
            return new Load(count, 1, 0);
        }

        static Load oneByOne(int prepared, int count) {
            return new Load(prepared, 1, count);
        }

        int count() {
            return singly > 0 ? singly : batch * batches;
        }
    }

    /** What the party gave and took, with the median time of a call, and the most off-heap memory that its JVM was seen to hold. */
    record Outcome(Report report, Bits outputs, long aesBlocks, double callMillis, long offHeapBytes) {}

    Outcome play(Settings settings, Job job, Network network) {
        ConnectionOptions usual = JobConfig.options(settings).forEngine();
        CountingKernel counting = new CountingKernel(usual.toolkits().get().kernel(), new LongAdder());
        LongAccumulator offHeap = new LongAccumulator(Math::max, 0);
        ConnectionOptions options = ConnectionOptions.inMemory(
                Toolkit.on(counting.asKernel()),
                usual.threads(),
                (stage, done, total) -> offHeap.accumulate(JvmMemory.offHeapUsed()));
        Values values = new GivenInputs(inputs).all(party);

        try (Party own = new Party(
                PartyConnection.connect(job.compiled(), party, network, options, PeerHello.Purpose.CALLS), job)) {
            if (load.singly() > 0) {
                own.preprocess(load.batch(), values);
            }
            int calls = Math.max(load.singly(), load.batches());
            Latencies latencies = new Latencies(calls);
            Supplier<Outputs> call =
                    () -> load.singly() > 0 ? own.compute(values) : own.computeRepeatedly(values, load.batch());
            Outputs last = IntStream.range(0, calls)
                    .mapToObj(i -> latencies.time(i, call))
                    .reduce((earlier, later) -> later)
                    .orElseThrow();
            offHeap.accumulate(JvmMemory.offHeapUsed());
            Bits outputs = Bits.concat(
                    last.ports().stream().map(port -> last.bits(port.name())).toList());
            return new Outcome(
                    own.report(), outputs, counting.aesBlocks().sum(), latencies.millisAt(50), offHeap.get());
        }
    }
}
