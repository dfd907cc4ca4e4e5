package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.SoftSpoken;
import io.garblekit.ot.SoftSpokenReceiver;
import io.garblekit.ot.SoftSpokenSender;

/** Makes shares of random bits, from one correlated OT in each direction for each. Its methods are its flights, in order. */
@Internal
public final class FreshShares {
    /** The flights before the one in which the shares can be used. */
    public static final int LEAD = 3;

    private final Shares shares;
    private final SoftSpokenReceiver.Check ownBits;
    private final SoftSpokenSender.Check peersBits;

    /** It fills in the shares, whose count is a multiple of 128. */
    public FreshShares(Authenticator party, Shares shares, Arena arena) {

        this.shares = shares;
        this.ownBits = party.receiver.beginForShares(shares.count(), arena);
        this.peersBits = party.sender.beginForShares(shares.count(), arena);
    }

    /** Returns the least count of shares that can be made and is enough. */
    public static int roundUp(int count) {
        return Math.addExact(count, SoftSpoken.STEP - 1) / SoftSpoken.STEP * SoftSpoken.STEP;
    }

    public void sendCorrections(Channel channel) {
        ownBits.correct(channel, shares.macs());
    }

    /** The OT gives the key of the peer's bit, and adding the own bit times Δ makes that the key of their XOR. */
    public void sendChallenge(Channel channel) {
        peersBits.challenge(channel, shares.keys(), ownBits());
    }

    public void sendAnswer(Channel channel) {
        ownBits.answer(channel, shares.macs());
    }

    public void verify(Channel channel) {
        peersBits.verify(channel);
    }

    /** Returns this party's half of each bit, packed. */
    Buffer ownBits() {
        return ownBits.bits();
    }
}
