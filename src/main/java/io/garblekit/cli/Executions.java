package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Report;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.protocol.Progress;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Runs one set of inputs a number of times, as one party or as all of them.
 *
 * @param prepared the size of each batch, of as many as {@code count} executions need
 * @param perCall how many are handed to the party at once
 */
record Executions(Job job, PartyOptions options, int prepared, int count, int perCall) {
    /** Keeps the lists of inputs and outputs short, however many executions there are. */
    static final int PER_CALL = 1024;

    /** One party's report, and its outputs of the last execution. */
    record Result(String party, Report report, Outputs outputs) {}

    Executions {
        if (count < 1) {
            throw new InvalidInputException("--executions must be at least 1");
        }
    }

    Executions(Job job, PartyOptions options, int count) {
        this(job, options, count, count, PER_CALL);
    }

    Result runAs(String name, Network network, Values inputs, Progress progress) {
        try (Party party = job.join(name, network, options.withProgress(progress))) {

            List<Outputs> last = List.of();
            for (int left = count; left > 0; left -= last.size()) {
                if (party.available() == 0 || left == count) {
                    party.preprocess(prepared);
                }
                progress.update("computing", count - left, count);
                last = party.computeAll(
                        Collections.nCopies(Math.min(Math.min(perCall, left), party.available()), inputs));
            }
            return new Result(name, party.report(), last.get(last.size() - 1));
        }
    }

    /** Every party on a thread of its own, over loopback connections. The last party reports the progress. */
    List<Result> runAll(Function<List<String>, List<NettyNetwork>> loopback, GivenInputs inputs, Progress progress) {
        List<String> names = job.parties();
        List<Values> values = inputs.dealTo(job);
        IntStream.range(0, names.size()).forEach(i -> values.get(i).toWires(job.inputsOf(names.get(i)), names.get(i)));
        List<NettyNetwork> networks = loopback.apply(names);
        ExecutorService threads = Executors.newFixedThreadPool(names.size());
        try {
            List<CompletableFuture<Result>> running = IntStream.range(0, names.size())
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> runAs(
                                    names.get(i),
                                    networks.get(i),
                                    values.get(i),
                                    i == names.size() - 1 ? progress : Progress.NONE),
                            threads))
                    .toList();
            return collect(running);
        } finally {
            threads.shutdown();
            networks.forEach(NettyNetwork::close);
        }
    }

    /** When one party fails the other loses its peer, so any other kind of failure is the cause. */
    private static List<Result> collect(List<CompletableFuture<Result>> running) {
        List<Result> results = new ArrayList<>();
        Throwable failure = null;
        for (CompletableFuture<Result> party : running) {
            try {
                results.add(party.join());
            } catch (CompletionException e) {
                failure = failure == null || failure instanceof PeerException ? e.getCause() : failure;
            }
        }
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure != null) {
            throw (RuntimeException) failure;
        }
        return results;
    }
}
