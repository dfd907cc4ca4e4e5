package io.garblekit.engine;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.security.CheatingException;
import java.util.List;

/** What a client asks its servers to do next. It gets no reply: a server that refuses ends the connection, with its reason. */
public record Request(Kind kind, int executions) {
    static final Step STEP = new Step("request", "the request");
    public static final Step PONG = new Step("request/pong", "the answer to a ping");
    public static final Request PING = new Request(Kind.PING, 0);

    private static final int BYTES = 2 * Integer.BYTES;

    /** Their order gives their numbers on the wire. */
    public enum Kind {
        PING,
        PREPROCESS,
        COMPUTE
    }

    private static final List<Kind> KINDS = List.of(Kind.values());

    public static Request receive(Channel client, Arena arena) {
        Buffer message = client.receive(STEP, arena.take(BYTES));
        int kind = message.getInt(0);
        int executions = message.getInt(Integer.BYTES);
        CheatingException.unless(
                kind >= 0 && kind < KINDS.size() && (KINDS.get(kind) == Kind.PING ? executions == 0 : executions > 0),
                "the client sent an impossible request");
        return new Request(KINDS.get(kind), executions);
    }

    public void sendTo(Channel server, Arena arena) {
        Buffer message = arena.take(BYTES);
        message.putInt(0, KINDS.indexOf(kind));
        message.putInt(Integer.BYTES, executions);
        server.send(STEP, message);
    }
}
