package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Report;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.config.StateNames;
import io.garblekit.protocol.Progress;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StoreException;
import io.garblekit.store.Store;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Runs one set of inputs a number of times, as one party or as all of them.
 *
 * @param prepared the size of each batch, of as many as {@code count} executions need
 * @param perCall how many are handed to the party at once
 */
record Executions(Job job, PartyOptions options, int prepared, int count, int perCall, StateNames states) {
    /** Keeps the lists of inputs and outputs short, however many executions there are. */
    static final int PER_CALL = 1024;

    /** The stage that is reported before each call. */
    static final String COMPUTING = "computing";

    /** One party's report, and its outputs of the last execution. */
    record Result(String party, Report report, Outputs outputs) {}

    Executions {
        requireCount(count);
    }

    Executions(Job job, PartyOptions options, int prepared, int count, int perCall) {
        this(job, options, prepared, count, perCall, StateNames.NONE);
    }

    Executions(Job job, PartyOptions options, int count) {
        this(job, options, count, count, PER_CALL);
    }

    static void requireCount(int count) {
        if (count < 1) {
            throw new InvalidInputException("--executions must be at least 1");
        }
    }

    /** Runs only what the store has. */
    Executions from(Store store) {
        return new Executions(job, options.withStore(store), prepared, count, perCall, states);
    }

    Result runAs(String name, Network network, Values inputs, Progress progress) {
        try (Party party = job.join(name, network, options.withProgress(progress))) {
            return runOn(party, inputs, progress);
        }
    }

    Result runOn(Party party, Values inputs, Progress progress) {
        if (isStored() && !job.protocol().keepsStock()) {
            StoreException.requirePrepared(count, party.available());
        }
        Outputs last = states.equals(StateNames.NONE)
                ? runInBatches(party, inputs, progress)
                : runChained(party, inputs, progress);
        return new Result(party.name(), party.report(), last);
    }

    /** Every party on a thread of its own, over loopback connections. The last party reports the progress. */
    List<Result> runAll(Function<List<String>, List<NettyNetwork>> loopback, GivenInputs inputs, Progress progress) {
        List<String> names = job.parties();
        List<Values> values = inputs.dealTo(job);
        IntStream.range(0, names.size()).forEach(i -> values.get(i).toWires(job.inputsOf(names.get(i)), names.get(i)));
        return AllParties.run(
                loopback.apply(names),
                (i, network) ->
                        runAs(names.get(i), network, values.get(i), i == names.size() - 1 ? progress : Progress.NONE));
    }

    private boolean isStored() {
        return options.store().isPresent();
    }

    /** Each execution may read what the last one left, so they run one by one. */
    private Outputs runChained(Party party, Values inputs, Progress progress) {
        HiddenStates hidden = new HiddenStates();
        Outputs last;
        int done = 0;
        do {
            if (!isStored() && party.available() == 0 && job.plan(1).phases().containsKey("offline")) {
                party.preprocess(Math.min(count - done, PER_CALL / 8));
            }
            progress.update(COMPUTING, done, count);
            last = hidden.compute(party, states, inputs);
        } while (++done < count);
        return last;
    }

    private Outputs runInBatches(Party party, Values inputs, Progress progress) {
        List<Outputs> last = List.of();
        for (int left = count; left > 0; left -= last.size()) {
            // A whole batch of lego need not fit in memory, as long as it is left to prepare a slab at a time.
            boolean bySlabs = job.protocol().keepsStock() && perCall > 1;
            boolean prepares = !isStored() && !bySlabs && !job.protocol().preparesOnRequestOnly();
            if (prepares && (party.available() == 0 || left == count)) {
                party.preprocess(prepared, inputs);
            }
            progress.update(COMPUTING, count - left, count);
            int most = bySlabs ? prepared : Math.min(perCall, prepares ? party.available() : left);
            last = party.computeAll(Collections.nCopies(Math.min(left, most), inputs));
        }
        return last.get(last.size() - 1);
    }
}
