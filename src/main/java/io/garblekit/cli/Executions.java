package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.StateNames;
import io.garblekit.program.AllParties;
import io.garblekit.program.GivenInputs;
import io.garblekit.program.RunSummary;
import io.garblekit.protocol.Progress;
import io.garblekit.security.InvalidInputException;
import io.garblekit.store.Store;
import java.util.List;

/** Runs one set of inputs a number of times, as one party or as all of them. */
record Executions(Job job, PartyOptions options, int count, StateNames states) {
    /** How many executions with hidden state are built at a time. */
    private static final int CHAINED_BATCH = 128;

    Executions {
        requireCount(count);
    }

    static void requireCount(int count) {
        InvalidInputException.unless(count >= 1, "--executions must be at least 1");
    }

    /** Returns the same executions, run only from what the store has. */
    Executions from(Store store) {
        return new Executions(job, options.withStore(store), count, states);
    }

    RunSummary.Result runOn(Party party, Values inputs, Progress progress) {
        Outputs last = states.equals(StateNames.NONE)
                ? party.computeRepeatedly(inputs, count)
                : runChained(party, inputs, progress);
        return new RunSummary.Result(party.name(), party.report(), last);
    }

    /** Runs every party on a thread of its own, over loopback connections. The last party reports the progress. */
    List<RunSummary.Result> runAll(NetworkConfig network, GivenInputs inputs, Progress progress) {
        List<String> names = job.parties();
        List<Values> values = inputs.dealTo(job);
        return AllParties.run(network.startOnLoopback(names), (role, own) -> {
            Progress shown = role == names.size() - 1 ? progress : Progress.NONE;
            try (Party party = job.join(names.get(role), own, options.withProgress(shown))) {
                return runOn(party, values.get(role), shown);
            }
        });
    }

    /** Each execution may read what the last one left, so they run one by one. */
    private Outputs runChained(Party party, Values inputs, Progress progress) {
        HiddenStates hidden = new HiddenStates();
        Outputs last;
        int done = 0;
        do {
            if (options.store().isEmpty()
                    && party.available() == 0
                    && job.plan(1).phases().containsKey("offline")) {
                party.preprocess(Math.min(count - done, CHAINED_BATCH));
            }
            progress.update("computing", done, count);
            last = hidden.compute(party, states, inputs);
        } while (++done < count);
        return last;
    }
}
