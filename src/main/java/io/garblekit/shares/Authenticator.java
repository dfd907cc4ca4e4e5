package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.concurrent.Resources;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.SoftSpoken;
import io.garblekit.ot.SoftSpokenReceiver;
import io.garblekit.ot.SoftSpokenSender;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;

/**
 * One party's Δ, and the correlated OTs in both directions that authenticate bits under the two parties' Δs. The lowest
 * bit of Δ is 1, and that of each MAC is its holder's bit. It numbers what it starts, so that no tweak repeats.
 */
@Internal
public final class Authenticator implements AutoCloseable {
    final Toolkit toolkit;

    /** The parties are alike, except where one must commit before the other speaks. */
    final boolean isFirst;

    final SoftSpokenSender sender;
    final SoftSpokenReceiver receiver;

    private final Resources resources = new Resources();
    private final Domain domain;
    private final Buffer delta;
    private final Buffer hashKeys;
    private long domainsUsed;
    private long tweaksUsed;

    private Authenticator(Channel channel, Toolkit toolkit, Domain domain, boolean isFirst, SoftSpoken ot) {
        this.toolkit = toolkit;
        this.domain = domain;
        this.isFirst = isFirst;
        try {
            Arena arena = resources.add(toolkit.arena());
            delta = arena.blocks(1).randomize(toolkit.random());
            delta.putByte(0, delta.getByte(0) | 1);

            Domain own = domain.child("under the Δ of", isFirst ? 0 : 1);
            Domain peers = domain.child("under the Δ of", isFirst ? 1 : 0);
            hashKeys = arena.concat(hashKeyOf(own, arena), hashKeyOf(peers, arena));
            if (isFirst) {
                sender = resources.add(ot.sender(channel, toolkit, own, delta));
                receiver = resources.add(ot.receiver(channel, toolkit, peers));
            } else {
                receiver = resources.add(ot.receiver(channel, toolkit, peers));
                sender = resources.add(ot.sender(channel, toolkit, own, delta));
            }
        } catch (RuntimeException | Error e) {
            resources.close();
            throw e;
        }
    }

    /** Draws Δ, and runs the base OTs of both directions. The party that is not the first speaks first. */
    public static Authenticator open(Channel channel, Toolkit toolkit, Domain domain, boolean isFirst, SoftSpoken ot) {
        return new Authenticator(channel, toolkit, domain.child("authenticated shares"), isFirst, ot);
    }

    public Buffer delta() {
        return delta;
    }

    /** Returns a domain that has not been used. Both parties must ask in the same order. */
    public Domain nextDomain() {
        return domain.child("conversation", domainsUsed++);
    }

    /** Returns the public keys under which leaky triples hash this party's keys, and its MACs. */
    Buffer hashKeys() {
        return hashKeys;
    }

    /** Sets aside the tweaks of so many leaky triples, and returns the first. */
    long reserveTweaks(int count) {
        tweaksUsed += count;
        return tweaksUsed - count;
    }

    @Override
    public void close() {
        resources.close();
    }

    private static Buffer hashKeyOf(Domain direction, Arena arena) {
        return arena.copyOf(direction.child("leaky AND").tag()).slice(0, Buffer.BLOCK);
    }
}
