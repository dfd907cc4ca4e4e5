package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;

/** Shows shared bits to the peer in one message: this party's half of each, and one hash of their MACs. */
@Internal
public record Openings(Toolkit toolkit, Buffer delta) {
    private static final Domain MACS = Domain.of("the MACs of opened shares");

    public void send(Channel channel, Step step, Buffer macs) {
        if (macs.size() > 0) {
            try (Arena arena = toolkit.arena()) {
                channel.send(step, arena.concat(toolkit.lowestBits(macs, arena), hashOf(macs, arena)));
            }
        }
    }

    /** Returns the bits, once their MACs have proved to be the keys plus the bits times Δ. */
    public Bits receive(Channel channel, Step step, Buffer keys) {
        if (keys.size() == 0) {
            return Bits.zeros(0);
        }
        try (Arena arena = toolkit.arena()) {
            Buffer bits = toolkit.lowestBits(keys, arena);
            Cursor opening =
                    channel.receive(step, arena.take(bits.size() + Hash.BYTES)).cursor();
            toolkit.xor(bits, opening.next(bits.size()));
            Buffer macs = toolkit.xorWhere(arena.copyOf(keys), delta, bits);
            CheatingException.unless(
                    hashOf(macs, arena).contentEquals(opening.rest()), "the MACs of " + step + " are wrong");
            return Bits.read(bits, keys.size() / Buffer.BLOCK);
        }
    }

    private Buffer hashOf(Buffer macs, Arena arena) {
        Buffer hash = arena.take(Hash.BYTES);
        toolkit.hash().digestEach(MACS, macs, hash);
        return hash;
    }
}
