package io.garblekit.bench;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.concurrent.Resources;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.program.AllParties;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** All parties of a job with their executions prepared. It times them in turns, so that noise hits what is compared alike. */
final class PreparedParties {
    static final int TURN = 32;

    private final RandomInputs trial;
    private final List<Values> inputs;
    private final List<Party> parties;
    private final Latencies latencies;

    PreparedParties(Settings settings, IntFunction<PartyOptions> optionsOf, int turns, Resources resources) {
        Job job = JobConfig.job(settings);
        this.trial = RandomInputs.random(job.circuit());
        this.inputs = trial.inputs().dealTo(job);
        this.latencies = new Latencies(turns * TURN);
        List<NettyNetwork> networks = new NetworkConfig(settings).startOnLoopback(job.parties());
        networks.forEach(resources::add);
        this.parties = AllParties.run(
                networks.size(), role -> job.join(job.parties().get(role), networks.get(role), optionsOf.apply(role)));
        parties.forEach(resources::add);
        AllParties.run(parties.size(), role -> {
            Party party = parties.get(role);
            Resources.runOrUndo(() -> party.preprocess(turns * (TURN + 1), inputs.get(role)), party::close);
            return role;
        });
    }

    /** Runs one turn of single executions, one after another. */
    void take(int turn) {
        trial.requireCorrect(AllParties.run(parties.size(), role -> {
            Supplier<Outputs> execution = () -> parties.get(role).compute(inputs.get(role));
            // The first is not timed, since it waits for the other threads to start.
            Outputs last = execution.get();
            for (int i = turn * TURN; i < (turn + 1) * TURN; i++) {
                last = role == parties.size() - 1 ? latencies.time(i, execution) : execution.get();
            }
            return last;
        }));
    }

    /** As the last party has seen them. */
    Latencies latencies() {
        return latencies;
    }
}
