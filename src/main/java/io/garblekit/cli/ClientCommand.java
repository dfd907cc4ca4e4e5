package io.garblekit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.concurrent.Resources;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.Bits;
import io.garblekit.program.GivenInputs;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import io.garblekit.service.Pool;
import io.garblekit.service.PoolSizes;
import io.garblekit.service.monitor.Meters;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "client",
        description =
                "Keeps a pool with its servers, and runs one execution for each line of NAME=VALUE... on standard input.")
final class ClientCommand extends LongLivedCommand {
    private static final int LINES_AHEAD = 256;

    @Mixin
    private final PoolFlags poolFlags = new PoolFlags(PoolSizes.DEFAULT);

    @Mixin
    private final ValueOptions valueOptions = new ValueOptions();

    private int unanswered;

    private record Line(int number, CompletableFuture<Outputs> result) {
        static final Line END = new Line(0, new CompletableFuture<>());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Closing again, at the end, reports any failure.
    void work(Resources resources, CompletableFuture<Void> stop) {
        Settings settings = jobOptions.settings(jobFile);
        Job job = JobConfig.job(settings);
        GivenInputs common = valueOptions.read(job.circuit(), terminal);
        common.someOf(job, identity.party());
        PoolSizes sizes = poolFlags.sizes();
        PartyOptions options = openStore(settings, resources);
        Network network = resources.add(identity.start(new NetworkConfig(settings)));
        Pool pool = resources.add(Pool.builder(job, identity.party(), network, options)
                .sizes(sizes)
                .start());
        monitor(resources, options, List.of(job), pool::isReady, Meters.of(pool));
        stop.thenRunAsync(pool::close);

        BlockingQueue<Line> lines = new ArrayBlockingQueue<>(LINES_AHEAD);
        Thread reader =
                new Thread(() -> readInto(lines, text -> pool.submit(parse(text, job, common))), "garblekit-input");
        reader.setDaemon(true);
        reader.start();
        try {
            printAll(lines, () -> stop.isDone() || pool.failure().isPresent());
        } catch (InterruptedException e) {
            throw PeerException.interrupted(e);
        } finally {
            reader.interrupt();
        }
        pool.failure().ifPresent(failure -> {
            throw failure;
        });
        if (unanswered > 0) {
            throw new PeerException(unanswered + " line(s) got no answer");
        }
    }

    private Values parse(String line, Job job, GivenInputs common) {
        if (line.contains("=@")) {
            throw new InvalidInputException("a line cannot read a value from a file");
        }
        Map<String, Bits> inputs = new LinkedHashMap<>(common.byName());
        inputs.putAll(ValueOptions.read(List.of(line.split("\\s+", -1)), job.circuit(), terminal)
                .byName());
        return new GivenInputs(inputs).all(identity.party());
    }

    private void readInto(BlockingQueue<Line> lines, Function<String, CompletableFuture<Outputs>> submit) {
        LineNumberReader in = new LineNumberReader(new InputStreamReader(terminal.in(), UTF_8));
        try {
            try {
                for (String text = in.readLine(); text != null; text = in.readLine()) {
                    String line = text.replace("\uFEFF", "").strip();
                    if (!line.isEmpty()) {
                        lines.put(new Line(in.getLineNumber(), submit.apply(line)));
                    }
                }
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                String where = "line " + in.getLineNumber() + ": ";
                lines.put(new Line(
                        in.getLineNumber(),
                        CompletableFuture.failedFuture(new InvalidInputException(where + e.getMessage(), e))));
            }
            lines.put(Line.END);
        } catch (InterruptedException noLongerWanted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Prints the results in the order of the lines. */
    private void printAll(BlockingQueue<Line> lines, BooleanSupplier isOver) throws InterruptedException {
        while (!isOver.getAsBoolean() || !lines.isEmpty()) {
            Line line = lines.poll(100, TimeUnit.MILLISECONDS);
            if (line != null && (line.equals(Line.END) || !print(line))) {
                return;
            }
        }
    }

    /** Returns whether to go on. */
    private boolean print(Line line) throws InterruptedException {
        try {
            valueOptions.printLine(
                    terminal, "line " + line.number(), line.result().get());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof InvalidInputException wrongLine) {
                throw wrongLine;
            }
            unanswered++;
            if (!(e.getCause() instanceof PeerException || e.getCause() instanceof StoreException)) {
                return false;
            }
            terminal.err().println("line " + line.number() + " got no answer");
        }
        return true;
    }
}
