package io.garblekit.engine.serving;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.engine.PartyConnection;
import io.garblekit.engine.Request;
import io.garblekit.engine.handshake.PeerHello;
import io.garblekit.engine.handshake.Peers;
import io.garblekit.engine.routing.CompiledJob;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;

/** What only a client of servers does on its connection. */
public record ClientSession(PartyConnection connection) {
    /** Returns whether a failure is a server's refusal, which it would repeat. */
    public static boolean isRefusal(Throwable failure) {
        return String.valueOf(failure.getMessage()).contains(ServerSession.REFUSAL);
    }

    public void ping() {
        Peers servers = connection.peers();
        if (!connection.agreement().isServed()) {
            throw new PeerException("the peers of " + servers.ownName() + " are not servers");
        }
        connection.exchange(arena -> {
            servers.forEach(server -> Request.PING.sendTo(server, arena));
            servers.forEach(server -> server.receive(Request.PONG, arena.take(0)));
        });
    }

    /** Opens a second connection, which prepares into the store while this one computes. Each ends with the other. */
    public PartyConnection openRefill(CompiledJob job, Network network) {
        InvalidInputException.unless(
                connection.agreement().isServed() && connection.agreement().isDurable(),
                "refilling needs a store, a protocol that preprocesses, and peers that serve");
        return PartyConnection.connect(
                job, connection.peers().ownName(), network, connection.options(), PeerHello.Purpose.REFILLS);
    }

    /** Returns whether a message of any server has been received since this was last called. */
    public boolean takeHeard() {
        return connection.peers().channels().values().stream()
                .map(Channel::takeHeard)
                .reduce(false, Boolean::logicalOr);
    }
}
