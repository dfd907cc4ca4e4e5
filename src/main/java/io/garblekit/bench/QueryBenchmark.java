package io.garblekit.bench;

import io.garblekit.config.QueryConfig;
import io.garblekit.config.Settings;
import io.garblekit.config.TrialFolder;
import io.garblekit.sql.Query;
import io.garblekit.sql.plan.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A query under {@code authenticated} from CSV to CSV, as two cold processes without TLS. Alice and bob have a table each. */
record QueryBenchmark(QueryWorkload workload) implements Benchmark {
    @Override
    public Figures runOnce() {
        return ChildRunner.inScratchFolder(this::measure);
    }

    @Override
    public boolean isRepeated() {
        return false;
    }

    private Figures measure(Path folder) throws IOException, InterruptedException {
        Path sql = Files.writeString(folder.resolve("query.sql"), workload.sql());
        Settings settings = Settings.forParties(List.of())
                .withDefault("circuit", sql.toString())
                .withDefault("transport", "plaintext");
        TrialFolder.write(folder, settings, ChildRunner.freePort());
        Query query = QueryConfig.of(settings).query();
        for (TableDefinition table : query.tables()) {
            List<String> lines = workload.linesOf(table.name());
            Files.write(folder.resolve(table.owner() + ".csv"), lines);
            query = query.withRows(table.name(), lines.size() - 1);
        }
        Figures figures = new Figures(workload.name() + ", ");
        figures.add("AND gates", "million", query.job().circuit().compiled().ands() / 1e6);

        long start = System.nanoTime();
        try (ChildRunner alice = party(folder, query, "alice");
                ChildRunner bob = party(folder, query, "bob")) {
            ChildRunner.awaitSuccess(List.of(alice, bob));
            double seconds = (System.nanoTime() - start) / 1e9;
            figures.add("time", "s", seconds);
            figures.add("alice's first " + ChildRunner.STREAMING_MEGABYTES + " MB", "s", alice.secondsUntilStreaming());
            figures.add("alice's peak memory", "MB", alice.peakBytes() / 1e6);
            figures.add("bob's peak memory", "MB", bob.peakBytes() / 1e6);
        }
        Benchmark.requireCorrect(
                Files.readAllLines(folder.resolve("result.csv")).equals(workload.result()));
        return figures;
    }

    private static ChildRunner party(Path folder, Query query, String name) throws IOException {
        String table = query.tables().stream()
                .filter(each -> each.owner().equals(name))
                .findFirst()
                .orElseThrow()
                .name();
        List<String> arguments = List.of(
                "run",
                folder.resolve("job.toml").toString(),
                "--party=" + name,
                "--table=" + table + "=" + folder.resolve(name + ".csv"),
                "--outputs=" + folder.resolve("result.csv"));
        return new ChildRunner(arguments, folder.resolve(name + ".log"));
    }
}
