package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.Port;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.Progress;
import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Whole batches on random inputs, with both parties in this JVM, as `local` runs it. */
final class ProtocolBenchmark implements Benchmark {
    private final Settings settings;
    private final Job job;
    private final int batch;
    private final int executions;

    ProtocolBenchmark(Settings settings, int batch, int batches) {
        this.settings = settings;
        this.job = JobConfig.job(settings);
        this.batch = batch;
        this.executions = batch * batches;
    }

    @Override
    public Map<Figure, Double> runOnce() {
        Executions work = new Executions(job, JobConfig.options(settings), batch, executions, Executions.PER_CALL);
        return figures(runChecked(work, new NetworkConfig(settings)::startOnLoopback));
    }

    static RunSummary runChecked(Executions work, Function<List<String>, List<NettyNetwork>> loopback) {
        SecureRandom random = new SecureRandom();
        Circuit circuit = work.job().circuit();
        Map<String, Bits> inputs = new LinkedHashMap<>();
        circuit.inputs().forEach(input -> inputs.put(input.name(), Bits.random(input.width(), random)));
        List<Executions.Result> results = work.runAll(loopback, new GivenInputs(inputs), Progress.NONE);

        Outputs expected = new Outputs(circuit.outputs(), circuit.evaluate(Bits.concat(List.copyOf(inputs.values()))));
        for (Port output : circuit.outputs()) {
            List<Bits> received = results.stream()
                    .map(Executions.Result::outputs)
                    .filter(own -> own.ports().contains(output))
                    .map(own -> own.bits(output.name()))
                    .toList();
            Bits value = expected.bits(output.name());
            // Either each recipient has the value, or they have shares of it.
            Benchmark.requireCorrect(received.stream().allMatch(value::equals)
                    || received.stream().reduce(Bits::xor).orElseThrow().equals(value));
        }
        return new RunSummary(results);
    }

    private Map<Figure, Double> figures(RunSummary summary) {
        String name = job.protocol().name();
        Map<Figure, Double> figures = new LinkedHashMap<>();
        figures.put(new Figure(name + ", set-up", "ms"), summary.millis("setup"));
        Set<String> phases = job.plan(batch).phases().keySet();
        for (String phase : phases) {
            long bytes = summary.totalBytes(phase);
            figures.put(new Figure(name + ", " + phase, "ms per execution"), summary.millis(phase) / executions);
            figures.put(new Figure(name + ", " + phase + " traffic", "kB per execution"), bytes / 1e3 / executions);
        }
        if (phases.size() > 1) {
            double total = phases.stream().mapToDouble(summary::millis).sum();
            figures.put(
                    new Figure(name + ", " + String.join(" plus ", phases), "ms per execution"), total / executions);
        }
        return figures;
    }
}
