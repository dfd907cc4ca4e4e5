package io.garblekit.testing;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.BaseOt;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.Malicious;

/** Hands the receiver both keys. It spares the curve arithmetic in scripts that run a protocol hundreds of times. */
public final class OpenBaseOt implements BaseOt<Malicious> {
    private static final String STEP = "both base OT keys";

    @Override
    public void send(Channel channel, Toolkit toolkit, Domain domain, Buffer keyPairs) {
        channel.send(STEP, keyPairs.randomize(toolkit.random()));
    }

    @Override
    public void receive(Channel channel, Toolkit toolkit, Domain domain, Bits choices, Buffer keys) {
        try (Arena arena = toolkit.arena()) {
            keys.copyFrom(toolkit.select(channel.receive(STEP, arena.take(2 * keys.size())), choices, arena));
        }
    }
}
