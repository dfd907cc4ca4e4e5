package io.garblekit.protocol.spi;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.HalfGates;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Protocol;
import java.nio.ByteBuffer;
import java.util.SortedMap;

/**
 * What one party brings to a protocol. Its role is an index into {@link Protocol#roles}, and it has a channel to each other
 * role. The workers use the substreams of {@link #channel()}. The domain is fresh for this connection. Two parties have the
 * same domain, but of three a cheater can make the others' differ.
 */
public record Environment(
        int role,
        SortedMap<Integer, Channel> channels,
        Domain domain,
        Toolkit toolkit,
        HalfGates garbling,
        RecordStore store,
        Workers workers,
        Challenges challenges) {

    /** Returns where this connection's numbering of executions starts, so that a request for another's never fits. */
    public long firstSerial() {
        return firstSerialIn(domain);
    }

    public static long firstSerialIn(Domain domain) {
        return ByteBuffer.wrap(domain.child("serials").tag()).getLong() >>> 2;
    }

    /** For what was prepared on an earlier connection. */
    public Environment withDomain(Domain earlier) {
        return new Environment(role, channels, earlier, toolkit, garbling, store, workers, challenges);
    }

    /** Returns the channel to the peer or, of several, to the last. */
    public Channel channel() {
        return channelTo(channels.lastKey());
    }

    public Channel channelTo(int other) {
        return requireNonNull(channels.get(other));
    }
}
