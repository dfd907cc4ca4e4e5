package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.SemiHonest;

/**
 * A few random OTs from public-key operations. The sender gets two keys for each, of one block, and the receiver the one that
 * it chose. A cheater may influence its own keys. L says whom it is secure against.
 */
public interface BaseOt<L extends SemiHonest> {
    /** Fills {@code keyPairs} with the keys for choice 0, followed by the keys for choice 1. */
    void send(Channel channel, Toolkit toolkit, Domain domain, Buffer keyPairs);

    void receive(Channel channel, Toolkit toolkit, Domain domain, Bits choices, Buffer keys);
}
