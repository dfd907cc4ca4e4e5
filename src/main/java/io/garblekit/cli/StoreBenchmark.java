package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import io.garblekit.store.StoreOptions;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/** The online phase of single executions, one after another, with the records in memory and in stores. */
record StoreBenchmark(Settings settings, int executions) implements Benchmark {
    static final List<String> PROTOCOLS = List.of("lindell-riva", "dualex", "lego", "three-party");

    /** Reading ahead goes on in the background, at well over this speed. */
    private static final long BYTES_PER_MILLI = 200_000;

    @Override
    public Map<Figure, Double> runOnce() {
        String name = JobConfig.job(settings).protocol().name() + ", online from ";
        double memory = fromMemory().meanMillis();
        double warm = fromStores(StoreOptions.defaults().withReadAhead(Long.MAX_VALUE / 2))
                .meanMillis();
        double cold = fromStores(StoreOptions.defaults().withReadAhead(0)).meanMillis();
        Map<Figure, Double> figures = new LinkedHashMap<>();
        figures.put(new Figure(name + "memory", "ms"), memory);
        figures.put(new Figure(name + "a store, read ahead", "ms"), warm);
        figures.put(new Figure(name + "a store, not read ahead", "ms"), cold);
        figures.put(new Figure(name + "a store, read ahead, relative", "times memory"), warm / memory);
        return figures;
    }

    Latencies fromMemory() {
        return measure(role -> JobConfig.options(settings));
    }

    private Latencies fromStores(StoreOptions options) {
        try (Resources resources = new Resources()) {
            Path folder = resources.add(Scratch.create()).path();
            List<Store> stores = settings.parties().stream()
                    .map(party -> resources.add(Store.openOrCreate(folder.resolve(party), StoreKey.random(), options)))
                    .toList();
            return measure(role -> JobConfig.options(settings).withStore(stores.get(role)));
        }
    }

    /** As the last party sees it. */
    private Latencies measure(IntFunction<PartyOptions> optionsOf) {
        Job job = JobConfig.job(settings);
        Trial trial = Trial.random(job.circuit());
        List<Values> inputs = trial.inputs().dealTo(job);
        List<Latencies> latencies =
                inputs.stream().map(unused -> new Latencies(executions)).toList();
        long pause = Collections.max(job.plan(executions).storageBytes()) / BYTES_PER_MILLI;
        System.gc();
        trial.requireCorrect(AllParties.run(
                new NetworkConfig(settings).startOnLoopback(job.parties()), (role, network) -> {
                    try (Party party = job.join(job.parties().get(role), network, optionsOf.apply(role))) {
                        party.preprocess(executions + 1, inputs.get(role));
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
                        // The first is not timed, since it waits for the others' pauses.
                        Outputs last = party.compute(inputs.get(role));
                        for (int i = 0; i < executions; i++) {
                            last = latencies.get(role).time(i, () -> party.compute(inputs.get(role)));
                        }
                        return last;
                    }
                }));
        return latencies.get(latencies.size() - 1);
    }
}
