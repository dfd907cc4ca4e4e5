package io.garblekit.protocol;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.GarblingScheme;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;

/**
 * What one party brings to a protocol.
 *
 * @param role an index into {@link Protocol#roles}
 * @param domain fresh for this connection, and the same for both parties
 */
public record Environment(
        int role,
        Channel channel,
        Domain domain,
        Toolkit toolkit,
        GarblingScheme garbling,
        RecordStore store,
        Workers workers) {}
