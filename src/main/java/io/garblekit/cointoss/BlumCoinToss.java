package io.garblekit.cointoss;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.commitment.ReceivedCommitment;
import io.garblekit.commitment.SentCommitment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.Malicious;

/** Blum's protocol (1981): the leader commits to its share, the follower answers with its own, and the leader opens. */
public final class BlumCoinToss implements CoinToss<Malicious> {
    private static final Step LEADERS_SHARE = new Step("coins/leaders-share", "the first coins");
    private static final Step FOLLOWERS_SHARE = new Step("coins/followers-share", "the second coins");

    private final Toolkit toolkit;

    public BlumCoinToss(Toolkit toolkit) {
        this.toolkit = toolkit;
    }

    @Override
    public byte[] lead(Channel channel, Domain domain, int bytes) {
        try (Arena arena = toolkit.arena()) {
            Buffer own = arena.take(bytes).randomize(toolkit.random());
            SentCommitment commitment = SentCommitment.send(channel, toolkit, domain, LEADERS_SHARE, own, arena);
            Buffer theirs = channel.receive(FOLLOWERS_SHARE, arena.take(bytes));
            commitment.open(channel);
            return toolkit.xor(own, theirs).toArray();
        }
    }

    @Override
    public byte[] follow(Channel channel, Domain domain, int bytes) {
        try (Arena arena = toolkit.arena()) {
            ReceivedCommitment commitment = ReceivedCommitment.receive(channel, toolkit, domain, LEADERS_SHARE, arena);
            Buffer own = arena.take(bytes).randomize(toolkit.random());
            channel.send(FOLLOWERS_SHARE, own);
            return toolkit.xor(own, commitment.open(channel, bytes, arena)).toArray();
        }
    }
}
