package io.garblekit.protocol.dualex;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.ReceivedCommitment;
import io.garblekit.commitment.SentCommitment;
import io.garblekit.cutandchoose.Cut;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.spi.Environment;

/** The two parties' commitments to their cuts. Each method is one round, in which both send. */
record Cuts(Channel channel, Buffer ownSeed, SentCommitment own, ReceivedCommitment peers) {
    /** Exchanges the commitments. The peer's margin comes before its commitment, and is received here too. */
    static Cuts commit(Environment environment, Domain batch, Margin margin, Arena arena) {
        Channel channel = environment.channel();
        Toolkit toolkit = environment.toolkit();
        int role = environment.role();
        Buffer seed = arena.take(Cut.SEED_BYTES).randomize(toolkit.random());
        var own = SentCommitment.send(channel, toolkit, domainOf(batch, role), BundleSteps.CUT, seed, arena);
        margin.raiseToPeers();
        var peers = ReceivedCommitment.receive(channel, toolkit, domainOf(batch, 1 - role), BundleSteps.CUT, arena);
        return new Cuts(channel, seed, own, peers);
    }

    /** Returns the peer's seed. */
    Buffer open(Margin margin, Arena arena) {
        own.open(channel);
        margin.awaitCut();
        return peers.open(channel, Cut.SEED_BYTES, arena);
    }

    /** Differs by role, so that a cheater cannot answer a commitment with a copy of it. */
    private static Domain domainOf(Domain batch, int chooser) {
        return batch.child("cut of role", chooser);
    }
}
