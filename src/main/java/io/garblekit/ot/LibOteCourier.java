package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.kernel.jni.LibOteParty;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;

/** Carries the messages of one call of libOTe over a channel, each after its size. */
record LibOteCourier(Channel channel, Arena arena) implements LibOteParty.Courier {
    static final Step SIZE = new Step("libote/size", "libOTe: a message's size");
    static final Step MESSAGE = new Step("libote/message", "libOTe: a message");

    static void extend(LibOteParty party, Buffer rows, Buffer choices, Channel channel, Toolkit toolkit) {
        try (Arena arena = toolkit.arena()) {
            channel.coalesce(() -> CheatingException.unless(
                    party.extend(rows, choices, new LibOteCourier(channel, arena)),
                    "libOTe found the peer's OT messages inconsistent or malformed"));
        }
    }

    @Override
    public Buffer roomFor(int bytes) {
        return arena.take(bytes);
    }

    @Override
    public void send(Buffer message) {
        channel.send(SIZE, arena.copyOf(message.size()));
        channel.send(MESSAGE, message);
    }

    @Override
    public int receiveSize() {
        return channel.receive(SIZE, arena.take(Integer.BYTES)).getInt(0);
    }

    @Override
    public Buffer receive(Buffer message) {
        return channel.receive(MESSAGE, message);
    }
}
