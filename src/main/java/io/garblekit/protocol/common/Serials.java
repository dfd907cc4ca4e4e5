package io.garblekit.protocol.common;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.security.CheatingException;

/** Before a record is used, one party names it by its serial number, and the other checks that it is the next. */
public final class Serials {
    public static final Step STEP = new Step("serial", "the record's number");

    private Serials() {}

    public static void send(long serial, Channel channel, Arena arena) {
        Buffer message = arena.take(Long.BYTES);
        message.putLong(0, serial);
        channel.send(STEP, message);
    }

    public static void require(long serial, Channel channel, Arena arena) {
        CheatingException.unless(
                channel.receive(STEP, arena.take(Long.BYTES)).getLong(0) == serial,
                "the peer asked for preprocessing that is spent or not the next");
    }
}
