package io.garblekit.bench;

import io.garblekit.config.Settings;
import io.garblekit.config.TrialFolder;
import io.garblekit.program.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/** A comparison under `yao` from CSV to CSV, as two cold processes under TLS: of a tenth of the rows, and of all. */
record RowsBenchmark(int rows) implements Benchmark {
    private static final long ALICES_SEED = 1;
    private static final long BOBS_SEED = 2;

    @Override
    public Figures runOnce() {
        Figures figures = new Figures("");
        for (int count : List.of(Math.max(1, rows / 10), rows)) {
            ChildRunner.inScratchFolder(folder -> measure(count, folder, figures));
        }
        return figures;
    }

    private static Figures measure(int count, Path folder, Figures figures) throws IOException, InterruptedException {
        Settings settings =
                Settings.forParties(List.of()).withDefault("protocol", "yao").withDefault("circuit", "compare:32");
        TrialFolder.write(folder, settings, ChildRunner.freePort());
        writeColumn(folder.resolve("alice.csv"), "a", count, ALICES_SEED);
        writeColumn(folder.resolve("bob.csv"), "b", count, BOBS_SEED);

        String name = Terminal.format("%,d rows under TLS, ", count);
        long start = System.nanoTime();
        try (ChildRunner alice = party(folder, "alice");
                ChildRunner bob = party(folder, "bob")) {
            ChildRunner.awaitSuccess(List.of(alice, bob));
            double seconds = (System.nanoTime() - start) / 1e9;
            figures.add(name + "time", "s", seconds);
            figures.add(name + "time of each", "microseconds", seconds * 1e6 / count);
            figures.add(name + "garbler's peak memory", "MB", alice.peakBytes() / 1e6);
            figures.add(name + "evaluator's peak memory", "MB", bob.peakBytes() / 1e6);
        }
        check(folder.resolve("bob-results.csv"), count);
        return figures;
    }

    private static ChildRunner party(Path folder, String name) throws IOException {
        List<String> arguments = List.of(
                "run",
                folder.resolve("job.toml").toString(),
                "--party=" + name,
                "--inputs=" + folder.resolve(name + ".csv"),
                "--outputs=" + folder.resolve(name + "-results.csv"));
        return new ChildRunner(arguments, folder.resolve(name + ".log"));
    }

    private static void writeColumn(Path file, String input, int count, long seed) throws IOException {
        SplittableRandom numbers = new SplittableRandom(seed);
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("id," + input + "\n");
            for (int row = 0; row < count; row++) {
                out.write(row + "," + next(numbers) + "\n");
            }
        }
    }

    private static void check(Path results, int count) throws IOException {
        SplittableRandom alices = new SplittableRandom(ALICES_SEED);
        SplittableRandom bobs = new SplittableRandom(BOBS_SEED);
        try (BufferedReader in = Files.newBufferedReader(results)) {
            Benchmark.requireCorrect("id,greater".equals(in.readLine()));
            for (int row = 0; row < count; row++) {
                String expected = row + "," + (next(alices) > next(bobs) ? 1 : 0);
                Benchmark.requireCorrect(expected.equals(in.readLine()));
            }
            Benchmark.requireCorrect(in.readLine() == null);
        }
    }

    private static long next(SplittableRandom numbers) {
        return Integer.toUnsignedLong(numbers.nextInt());
    }
}
