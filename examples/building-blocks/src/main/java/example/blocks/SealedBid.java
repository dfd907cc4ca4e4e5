package example.blocks;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.ReceivedCommitment;
import io.garblekit.commitment.SentCommitment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;

/** The seller cannot read the bid until it is opened, and the bidder cannot change it. */
public final class SealedBid {
    private SealedBid() {}

    public static void main(String[] arguments) {
        TwoSides.run(SealedBid::bidder, SealedBid::seller);
    }

    private static void bidder(Channel channel, Toolkit toolkit, Domain domain, Arena arena) {
        Buffer bid = arena.take(Long.BYTES);
        bid.putLong(0, 250);
        SentCommitment sealed = SentCommitment.send(channel, toolkit, domain, "the bid", bid, arena);
        channel.receive("bidding is over", arena.take(0));
        sealed.open(channel);
    }

    private static void seller(Channel channel, Toolkit toolkit, Domain domain, Arena arena) {
        ReceivedCommitment sealed = ReceivedCommitment.receive(channel, toolkit, domain, "the bid", arena);
        channel.send("bidding is over", arena.take(0));
        System.out.println(
                "The sealed bid was " + sealed.open(channel, Long.BYTES, arena).getLong(0));
    }
}
