package io.garblekit.bench;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.Bits;
import io.garblekit.program.AllParties;
import io.garblekit.program.RunSummary;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a benchmark's parties run, and what lies between them. Without processes, they are threads of this JVM. */
public record Testbed(Link link, @Nullable PartyProcesses processes) {
    /** {@code callMillis} is the last party's, and {@code offHeapBytes} the fullest JVM's. */
    record Run(RunSummary summary, long aesBlocks, double callMillis, long offHeapBytes) {}

    Testbed over(Link other) {
        return new Testbed(other, processes);
    }

    /** Runs the job on random inputs, and checks the result. */
    Run run(Settings settings, PartyRun.Load load) {
        Job job = JobConfig.job(settings);
        List<String> names = job.parties();
        RandomInputs trial = RandomInputs.random(job.circuit());
        List<Map<String, Bits>> inputs = trial.inputs().byParty(job);
        List<PartyRun> parts = IntStream.range(0, names.size())
                .mapToObj(role -> new PartyRun(names.get(role), inputs.get(role), load))
                .toList();
        List<PartyRun.Outcome> outcomes = play(settings, job, parts);
        List<RunSummary.Result> results = IntStream.range(0, names.size())
                .mapToObj(role -> new RunSummary.Result(
                        names.get(role),
                        outcomes.get(role).report(),
                        new Outputs(
                                job.outputsOf(names.get(role)),
                                outcomes.get(role).outputs())))
                .toList();
        trial.requireCorrect(results.stream().map(RunSummary.Result::outputs).toList());
        return new Run(
                new RunSummary(results),
                outcomes.stream().mapToLong(PartyRun.Outcome::aesBlocks).sum(),
                outcomes.get(names.size() - 1).callMillis(),
                outcomes.stream()
                        .mapToLong(PartyRun.Outcome::offHeapBytes)
                        .max()
                        .orElseThrow());
    }

    private List<PartyRun.Outcome> play(Settings settings, Job job, List<PartyRun> parts) {
        try (Relay relay = new Relay(link)) {
            return processes != null
                    ? processes.play(settings, parts, relay)
                    : AllParties.run(
                            new NetworkConfig(settings).startOnLoopback(job.parties(), relay::to),
                            (role, network) -> parts.get(role).play(settings, job, network));
        }
    }
}
