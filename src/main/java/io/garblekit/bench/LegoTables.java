package io.garblekit.bench;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.JvmMemory;
import io.garblekit.program.RunSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** The measurements of Tables 3 and 4 of Nielsen, Schneider and Trifiletti (2017), as one benchmark for each row. */
final class LegoTables {
    static final List<String> NAMES = List.of("nst17-table-3", "nst17-table-4");

    private static final List<Integer> COMMITMENTS = List.of(500, 1000, 15_000, 50_000, 500_000, 10_000_000);

    private LegoTables() {}

    static List<Benchmark> rows(String name, Testbed testbed, Settings base, int mostExecutions) {
        if (name.equals(NAMES.get(0))) {
            return COMMITMENTS.stream()
                    .filter(count -> count <= 10_000L * mostExecutions)
                    .<Benchmark>map(count -> new CommitmentBenchmark(base, count))
                    .toList();
        }
        List<Benchmark> rows = new ArrayList<>();
        IntStream.of(1, 32, 128, 1024)
                .filter(count -> count <= mostExecutions)
                .forEach(count -> rows.add(phases(testbed, base, "AES", "aes128", count)));
        IntStream.of(1, 32, 128, 256)
                .filter(count -> count <= mostExecutions / 4)
                .forEach(count -> rows.add(phases(testbed, base, "SHA-256", "sha256-compress", count)));
        return rows;
    }

    /** Latency needs the whole batch built ahead, so it is measured only where that is one slab. */
    private static Benchmark phases(Testbed testbed, Settings base, String title, String circuit, int count) {
        Settings settings = base.with("protocol", "lego", "bench").with("circuit", circuit, "bench");
        Job job = JobConfig.job(settings);
        String name = title + ", N=" + count + ", ";
        return () -> {
            Figures figures = new Figures(name);
            BiConsumer<String, Double> add =
                    (figure, millis) -> figures.add(figure, "ms per execution", millis / count);
            RunSummary together =
                    testbed.run(settings, PartyRun.Load.batch(count)).summary();
            add.accept("set-up", together.millis("setup"));
            add.accept("independent", together.millis("independent"));
            add.accept("dependent", together.millis("offline"));
            add.accept("online throughput", together.millis("online"));
            if (Objects.equals(job.plan(count).parameters().get("slabs"), 1L)) {
                JvmMemory.collectGarbage();
                add.accept(
                        "online latency",
                        testbed.run(settings, PartyRun.Load.oneByOne(count, count))
                                .summary()
                                .millis("online"));
            }
            return figures;
        };
    }
}
