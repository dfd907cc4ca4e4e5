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
 * What one party brings to a protocol.
 *
 * @param role an index into {@link Protocol#roles}
 * @param channels to each of the other roles
 * @param domain fresh for this connection. Two parties have the same; of three, a cheater can make the others' differ.
 * @param workers on the substreams of {@link #channel()}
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

    /** Where this connection's numbering of executions starts, so that a request for another's never fits. */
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

    /** To the peer or, of several, to the last. */
    public Channel channel() {
        return channelTo(channels.lastKey());
    }

    public Channel channelTo(int other) {
        return requireNonNull(channels.get(other));
    }
}
