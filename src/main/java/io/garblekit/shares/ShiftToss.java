package io.garblekit.shares;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.ReceivedCommitment;
import io.garblekit.commitment.SentCommitment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tosses the shifts of a lot's layers. It starts with the lot's last part, and each party shows its coins only after its own last check. */
final class ShiftToss {
    private static final int COIN_BYTES = 32;

    private final Authenticator party;
    private final Toolkit toolkit;
    private final Domain domain;
    private final LotSizes sizes;
    private final Runnable beforeShowingCoins;
    private final Consumer<int[]> result;
    private final Arena arena;
    private final Buffer ownCoins;
    private @Nullable SentCommitment sent;
    private @Nullable ReceivedCommitment received;

    /** The result is the shift of each layer, which is 0 for the first. */
    ShiftToss(Authenticator party, LotSizes sizes, Runnable beforeShowingCoins, Consumer<int[]> result, Arena arena) {
        this.party = party;
        this.toolkit = party.toolkit;
        this.domain = party.nextDomain();
        this.sizes = sizes;
        this.beforeShowingCoins = beforeShowingCoins;
        this.result = result;
        this.arena = arena;
        this.ownCoins = arena.take(COIN_BYTES).randomize(toolkit.random());
    }

    List<Flight> flights() {
        List<Flight> flights = new ArrayList<>(Collections.nCopies(LeakyTriples.FIRSTS_FLIGHTS - 1, Flight.NOTHING));
        flights.addAll(
                party.isFirst
                        ? List.of(Flight.NOTHING, this::sendCoins, Flight.NOTHING, this::receiveOpening)
                        : List.of(this::commit, Flight.NOTHING, this::open, Flight.NOTHING));
        return flights;
    }

    private void commit(Channel channel) {
        sent = SentCommitment.send(channel, toolkit, domain, Steps.SECONDS_COINS, ownCoins, arena);
    }

    private void sendCoins(Channel channel) {
        received = ReceivedCommitment.receive(channel, toolkit, domain, Steps.SECONDS_COINS, arena);
        beforeShowingCoins.run();
        channel.send(Steps.FIRSTS_COINS, ownCoins);
    }

    private void open(Channel channel) {
        setShifts(channel.receive(Steps.FIRSTS_COINS, arena.take(COIN_BYTES)));
        beforeShowingCoins.run();
        requireNonNull(sent).open(channel);
    }

    private void receiveOpening(Channel channel) {
        setShifts(requireNonNull(received).open(channel, COIN_BYTES, arena));
    }

    private void setShifts(Buffer peersCoins) {
        Domain coins = domain.child("shifts", toolkit.xor(peersCoins, ownCoins).toArray());
        int[] shifts = new int[sizes.bucket()];
        for (int layer = 1; layer < shifts.length; layer++) {
            shifts[layer] = new BigInteger(1, coins.child("layer", layer).tag())
                    .mod(BigInteger.valueOf(sizes.triples()))
                    .intValue();
        }
        result.accept(shifts);
    }
}
