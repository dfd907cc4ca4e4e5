package io.garblekit.shares;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.ReceivedCommitment;
import io.garblekit.commitment.SentCommitment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks some leaky triples. A cheater can guess its peer's half of a triple's x, and is caught if the guess is wrong.
 * The parties' sums S add up to (xy ⊕ z)·(Δ ⊕ Δ′), where the second party's Δ′ has its lowest bit cleared.
 */
final class LeakyTriples {
    /** The first party has finished its checks after so many flights, and the second after one more. */
    static final int FIRSTS_FLIGHTS = 9;

    private static final int COIN_BYTES = 16;

    private final Authenticator party;
    private final Toolkit toolkit;
    private final Domain domain;
    private final Shares xyz;
    private final int count;
    private final long firstTweak;
    private final FreshShares fresh;
    private final Runnable whenChecked;
    private final Arena arena;

    /** The lowest bits of S, and then this party's coins for the check. */
    private final Buffer ownBits;

    private final Buffer hash;
    private @Nullable Buffer sums;
    private @Nullable SentCommitment sent;
    private @Nullable ReceivedCommitment received;

    /** It fills in the shares: all x, then all y, then all z. */
    LeakyTriples(Authenticator party, Shares xyz, Runnable whenChecked, Arena arena) {
        this.whenChecked = whenChecked;
        this.party = party;
        this.toolkit = party.toolkit;
        this.domain = party.nextDomain();
        this.xyz = xyz;
        this.count = xyz.count() / 3;
        this.firstTweak = party.reserveTweaks(count);
        this.fresh = new FreshShares(party, xyz, arena);
        this.arena = arena;
        this.ownBits = arena.take(count / Byte.SIZE + COIN_BYTES);
        this.hash = arena.take(Hash.BYTES);
    }

    List<Flight> flights() {
        List<Flight> flights =
                new ArrayList<>(List.of(fresh::sendCorrections, fresh::sendChallenge, fresh::sendAnswer));
        flights.add(this::sendHalves);
        // The parties exchange the lowest bits of S, and compare the rest. The first commits before it hears the
        // second.
        flights.addAll(
                party.isFirst
                        ? List.of(
                                this::commitToBits,
                                Flight.NOTHING,
                                this::commitToHash,
                                Flight.NOTHING,
                                this::compareAndOpen,
                                Flight.NOTHING)
                        : List.of(
                                this::finishSums,
                                this::sendBits,
                                Flight.NOTHING,
                                this::sendHash,
                                Flight.NOTHING,
                                this::compare));
        return flights;
    }

    private void sendHalves(Channel channel) {
        fresh.verify(channel);
        sums = arena.takeDirty(count * Buffer.BLOCK);
        try (Arena scratch = toolkit.arena()) {
            Buffer halves = scratch.takeDirty(sums.size());
            toolkit.kernel()
                    .shares()
                    .leakyAnd(party.delta(), party.hashKeys(), firstTweak, xyz.keys(), xyz.macs(), halves, sums);
            channel.send(Steps.HALVES, halves);
        }
    }

    private void finishSums(Channel channel) {
        try (Arena scratch = toolkit.arena()) {
            Buffer halves = channel.receive(Steps.HALVES, scratch.takeDirty(count * Buffer.BLOCK));
            Cursor fields = ownBits.cursor();
            toolkit.xorWhere(requireNonNull(sums), halves, fresh.ownBits().part(0, 3));
            toolkit.kernel().shares().lowestBits(sums, fields.next(count / Byte.SIZE));
            fields.rest().randomize(toolkit.random());
        }
    }

    private void commitToBits(Channel channel) {
        finishSums(channel);
        sent = SentCommitment.send(channel, toolkit, domain, Steps.FIRSTS_BITS, ownBits, arena);
    }

    private void sendBits(Channel channel) {
        received = ReceivedCommitment.receive(channel, toolkit, domain, Steps.FIRSTS_BITS, arena);
        channel.send(Steps.SECONDS_BITS, ownBits);
    }

    private void commitToHash(Channel channel) {
        correctAndHash(channel.receive(Steps.SECONDS_BITS, arena.take(ownBits.size())));
        requireNonNull(sent).open(channel);
        sent = SentCommitment.send(channel, toolkit, domain, Steps.FIRSTS_HASH, hash, arena);
    }

    private void sendHash(Channel channel) {
        correctAndHash(requireNonNull(received).open(channel, ownBits.size(), arena));
        received = ReceivedCommitment.receive(channel, toolkit, domain, Steps.FIRSTS_HASH, arena);
        channel.send(Steps.SECONDS_HASH, hash);
    }

    private void compareAndOpen(Channel channel) {
        requireSameHash(channel.receive(Steps.SECONDS_HASH, arena.take(Hash.BYTES)));
        requireNonNull(sent).open(channel);
    }

    private void compare(Channel channel) {
        requireSameHash(requireNonNull(received).open(channel, Hash.BYTES, arena));
    }

    /** Adds d = xy ⊕ z to z, and hashes Σ χ·(S ⊕ d·Δ). The sum itself would give Δ to a peer that flipped one d. */
    private void correctAndHash(Buffer peersBits) {
        try (Arena scratch = toolkit.arena()) {
            Cursor joint = toolkit.xor(peersBits, ownBits).cursor();
            Buffer d = joint.next(count / Byte.SIZE);
            toolkit.xorWhere(xyz.keys().part(2, 3), party.delta(), d);

            Buffer delta = scratch.copyOf(party.delta());
            delta.putByte(0, delta.getByte(0) ^ (party.isFirst ? 0 : 1));
            Buffer coefficients = Coefficients.of(toolkit.prg(domain, joint.rest(), scratch), 0, count, scratch);
            Buffer sum = scratch.blocks(1);
            toolkit.kernel().linear().gf128Sums(toolkit.xorWhere(requireNonNull(sums), delta, d), coefficients, sum);
            toolkit.hash().digestEach(domain.child("equality"), sum, hash);
        }
    }

    private void requireSameHash(Buffer peers) {
        CheatingException.unless(hash.contentEquals(peers), "a leaky triple is wrong");
        whenChecked.run();
    }
}
