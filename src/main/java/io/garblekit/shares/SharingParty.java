package io.garblekit.shares;

import io.garblekit.channel.Channel;
import io.garblekit.concurrent.Resources;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.ot.SoftSpoken;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.StatisticalSecurity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * One of two parties that compute on {@link Shares}, secure against a malicious peer. Both make the same calls in the same
 * order, on one thread. Any failure closes it, and nothing that it has made may be used afterwards.
 *
 * <p>A peer that hangs up during {@link #and} or {@link #triples} has had one more try at cheating, so limit how often you start again.
 */
public final class SharingParty implements AutoCloseable {
    private final Channel channel;
    private final Toolkit toolkit;
    private final Authenticator party;
    private final int security;
    private boolean closed;

    SharingParty(Channel channel, Authenticator party, int security) {
        this.channel = channel;
        this.toolkit = party.toolkit;
        this.party = party;
        this.security = security;
    }

    /**
     * Runs the base OTs. It uses the channel's substreams from 1 to 32 too.
     *
     * @param isFirst true at one party, and false at the other
     * @param security from 40 to 80 bits
     */
    public static SharingParty open(Channel channel, Toolkit toolkit, Domain domain, boolean isFirst, int security) {
        StatisticalSecurity.require(security);
        return new SharingParty(
                channel, Authenticator.open(channel, toolkit, domain, isFirst, SoftSpoken.DEFAULT), security);
    }

    /** Returns shares of random bits. */
    public Shares random(int count, Arena arena) {
        Shares shares = Shares.zeros(FreshShares.roundUp(count), arena);
        inTasks(shares.count(), false, (first, some) -> (buckets, scratch) -> {
            FreshShares fresh = new FreshShares(party, shares.slice(first, some), scratch);
            return List.of(fresh::sendCorrections, fresh::sendChallenge, fresh::sendAnswer, fresh::verify);
        });
        return shares.slice(0, count);
    }

    /** Returns random triples. One large call is cheaper than many small ones. */
    public Triples triples(int count, Arena arena) {
        Shares both = random(2 * count, arena);
        Shares x = both.slice(0, count);
        Shares y = both.slice(count, count);
        return new Triples(x, y, and(x, y, arena));
    }

    /** Returns shares of the AND of each pair of bits. */
    public Shares and(Shares left, Shares right, Arena arena) {
        requireAlike(left.count(), right.count());
        Shares products = Shares.zeros(left.count(), arena);
        inTasks(left.count(), true, (first, some) -> (buckets, scratch) -> {
            Multiplication multiplication = new Multiplication(party, buckets, scratch);
            Shares a = left.slice(first, some);
            Shares b = right.slice(first, some);
            List<Flight> flights = new ArrayList<>(Collections.nCopies(FreshShares.LEAD, Flight.NOTHING));
            flights.add(stream -> multiplication.sendBits(stream, a, b));
            flights.add(stream -> multiplication.addProducts(stream, a, b, products.slice(first, some)));
            flights.add(multiplication::sendSums);
            flights.add(multiplication::verify);
            return flights;
        });
        return products;
    }

    /** Returns shares of the XOR of each pair of bits. It sends nothing. */
    public Shares xor(Shares left, Shares right, Arena arena) {
        requireAlike(left.count(), right.count());
        return new Shares(
                toolkit.xor(arena.copyOf(left.keys()), right.keys()),
                toolkit.xor(arena.copyOf(left.macs()), right.macs()));
    }

    /** Returns shares of the XOR with bits that both parties know. It sends nothing. */
    public Shares xor(Shares shares, Bits known, Arena arena) {
        requireAlike(shares.count(), known.length());
        return new Shares(
                toolkit.xorWhere(arena.copyOf(shares.keys()), party.delta(), known), arena.copyOf(shares.macs()));
    }

    /** Returns shares of the AND with bits that both parties know. It sends nothing. */
    public Shares and(Shares shares, Bits known, Arena arena) {
        requireAlike(shares.count(), known.length());
        Shares result = Shares.zeros(shares.count(), arena);
        toolkit.xorWhere(result.keys(), shares.keys(), known);
        toolkit.xorWhere(result.macs(), shares.macs(), known);
        return result;
    }

    /** Shows the bits to the peer, which calls {@link #learn}. */
    public void show(Shares shares) {
        guarded(() -> {
            new Openings(toolkit, party.delta()).send(channel, Steps.OPENING, shares.macs());
            return true;
        });
    }

    /** Returns the bits that the peer {@linkplain #show shows}, after checking them. */
    public Bits learn(Shares shares) {
        return guarded(() -> new Openings(toolkit, party.delta()).receive(channel, Steps.OPENING, shares.keys()));
    }

    /** Wipes Δ and the OTs' seeds. The shares are wiped with their arenas. */
    @Override
    public void close() {
        closed = true;
        party.close();
    }

    /** Cuts so many shares into tasks, given each task's first share and count, and runs them. */
    private void inTasks(int count, boolean multiplies, BiFunction<Integer, Integer, Production.Task> tasks) {
        guarded(() -> {
            LotSizes sizes = LotSizes.forGates(multiplies ? count : 0, security);
            try (Production production = new Production(party, sizes, channel, StreamRunner.CALLERS_OWN)) {
                for (int first = 0; first < count; first += Production.TASK_SIZE) {
                    int some = Math.min(Production.TASK_SIZE, count - first);
                    production.start(some, multiplies ? some : 0, tasks.apply(first, some));
                }
                production.finish();
            }
            return true;
        });
    }

    private <T> T guarded(Supplier<T> work) {
        requireOpen();
        return Resources.getOrUndo(work, this::close);
    }

    private void requireAlike(int count, int other) {
        requireOpen();
        if (count != other) {
            throw new IllegalArgumentException("lengths differ: " + count + " and " + other + " bits");
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("this party's Δ was destroyed; start again from fresh base OTs");
        }
    }
}
