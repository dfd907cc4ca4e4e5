package io.garblekit.bench;

import io.garblekit.Job;
import io.garblekit.concurrent.Resources;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.JvmMemory;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import io.garblekit.store.StoreOptions;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The online phase of single executions, with the records in memory and in stores. */
record StoreBenchmark(Settings settings, int executions) implements Benchmark {
    static final List<String> PROTOCOLS = List.of("lindell-riva", "authenticated", "dualex", "lego", "three-party");

    /** Reading ahead goes on in the background, at well over this speed. */
    private static final long BYTES_PER_MILLI = 200_000;

    @Override
    public Figures runOnce() {
        Job job = JobConfig.job(settings);
        int turns = Math.max(1, executions / PreparedParties.TURN);
        Latencies memory;
        Latencies warm;
        try (Resources resources = new Resources()) {
            PreparedParties inMemory =
                    new PreparedParties(settings, role -> JobConfig.options(settings), turns, resources);
            PreparedParties readAhead = withStores(Long.MAX_VALUE / 2, turns, resources);
            long bytes = Collections.max(job.plan(executions).storageBytes());
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(bytes / BYTES_PER_MILLI));
            for (int turn = 0; turn < turns; turn++) {
                inMemory.take(turn);
                readAhead.take(turn);
            }
            memory = inMemory.latencies();
            warm = readAhead.latencies();
        }
        String name = job.protocol().name() + ", online from ";
        return new Figures(name)
                .add("memory, p50", "ms", memory.millisAt(50))
                .add("a cold store, p50", "ms", withoutReadingAhead(turns))
                .add("a warm store, p50", "ms", warm.millisAt(50))
                .add("a warm store, p50s", "times memory", warm.millisAt(50) / memory.millisAt(50))
                .add("a warm store, means", "times memory", warm.meanMillis() / memory.meanMillis());
    }

    private double withoutReadingAhead(int turns) {
        JvmMemory.collectGarbage();
        try (Resources resources = new Resources()) {
            PreparedParties rig = withStores(0, turns, resources);
            IntStream.range(0, turns).forEach(rig::take);
            return rig.latencies().millisAt(50);
        }
    }

    private PreparedParties withStores(long readAhead, int turns, Resources resources) {
        Path folder = resources.add(TemporaryFolder.create()).path();
        StoreOptions options = StoreOptions.defaults().withReadAhead(readAhead).withAnchors(folder.resolve(".anchors"));
        List<Store> stores = settings.parties().stream()
                .map(party -> resources.add(Store.openOrCreate(folder.resolve(party), StoreKey.random(), options)))
                .toList();
        return new PreparedParties(
                settings, role -> JobConfig.options(settings).withStore(stores.get(role)), turns, resources);
    }
}
