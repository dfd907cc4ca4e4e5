package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.Report;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.Bits;
import io.garblekit.memory.DirectMemory;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Progress;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One party's part in one run of a benchmark. It can travel to another process, since a benchmark's inputs are no secret. */
record Part(String party, Map<String, Bits> inputs, Load load) {
    /** As in {@link Executions}. */
    record Load(int prepared, int count, int perCall) {
        static Load batch(int count) {
            return new Load(count, count, Executions.PER_CALL);
        }

        static Load oneByOne(int prepared, int count) {
            return new Load(prepared, count, 1);
        }
    }

    /**
     * What it gave and took.
     *
     * @param callMillis the median time from one call to the next, or zero if there was only one
     * @param offHeapBytes the most that its JVM was seen to hold
     */
    record Outcome(Report report, Bits outputs, long aesBlocks, double callMillis, long offHeapBytes) {}

    Outcome play(Settings settings, Job job, Network network) {
        LongAdder aesBlocks = new LongAdder();
        PartyOptions options = JobConfig.options(settings)
                .withToolkit(usual -> Toolkit.on(new CountingKernel(usual.kernel(), aesBlocks)));
        LongStream.Builder calls = LongStream.builder();
        LongAccumulator offHeap = new LongAccumulator(Math::max, 0);
        Progress clock = (stage, done, total) -> {
            offHeap.accumulate(DirectMemory.used());
            if (stage.equals(Executions.COMPUTING)) {
                calls.add(System.nanoTime());
            }
        };
        Values values = new GivenInputs(inputs).all(party);
        Executions.Result result = new Executions(job, options, load.prepared(), load.count(), load.perCall())
                .runAs(party, network, values, clock);
        offHeap.accumulate(DirectMemory.used());
        Bits outputs = Bits.concat(result.outputs().ports().stream()
                .map(port -> result.outputs().bits(port.name()))
                .toList());
        return new Outcome(
                result.report(),
                outputs,
                aesBlocks.sum(),
                medianGap(calls.build().toArray()) / 1e6,
                offHeap.get());
    }

    private static double medianGap(long[] times) {
        return Benchmark.median(IntStream.range(1, times.length).mapToDouble(i -> (double) (times[i] - times[i - 1])));
    }
}
