package io.garblekit;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.channel.PartyNames;
import io.garblekit.channel.Step;
import io.garblekit.channel.Traffic;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Protocol;
import io.garblekit.store.Dealings;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** One party's channels to all the others, by their roles. */
record Peers(Protocol protocol, List<String> parties, int role, SortedMap<Integer, Channel> channels) {
    /** Every party goes through its peers in the order of their roles, so none waits for one that waits for it. */
    static Peers connect(Protocol protocol, List<String> parties, String self, Network network, PartyOptions options) {
        int role = parties.indexOf(PartyNames.requireAmong(parties, self));
        // Neither a ban nor a back end that cannot load should have to wait for the peer.
        options.store().ifPresent(store -> new Dealings(store, othersAmong(parties, self)).requireGoodStanding());
        options.backend().kernel();
        Peers peers = new Peers(protocol, parties, role, new TreeMap<>());
        try {
            for (int other = 0; other < parties.size(); other++) {
                if (other != role) {
                    peers.channels.put(other, network.connect(parties.get(role), parties.get(other)));
                }
            }
            return peers;
        } catch (RuntimeException | Error e) {
            peers.abort("it could not reach another party");
            throw e;
        }
    }

    String ownName() {
        return parties.get(role);
    }

    /** Of the others. */
    List<String> names() {
        return othersAmong(parties, ownName());
    }

    static List<String> othersAmong(List<String> parties, String self) {
        return parties.stream().filter(party -> !party.equals(self)).toList();
    }

    void sendToAll(Step step, Buffer message) {
        channels.values().forEach(channel -> channel.send(step, message));
    }

    /** What these send to each peer leaves in one write. */
    void coalesce(Runnable sends) {
        Runnable wrapped = sends;
        for (Channel channel : channels.values()) {
            Runnable inner = wrapped;
            wrapped = () -> channel.coalesce(inner);
        }
        wrapped.run();
    }

    /** To the peer or, of several, to the last. */
    Channel last() {
        return requireNonNull(channels.get(channels.lastKey()));
    }

    /** Tells all the others, if this role speaks before it has heard anything. That costs no round. */
    void sendIfFirst(Step step, Buffer message) {
        if (Wiring.speaksFirst(protocol, role)) {
            sendToAll(step, message);
        }
    }

    /** Receives into the buffer what each peer that speaks first has sent, and hands it on with that peer's name. */
    void hearFromFirst(Step step, Buffer message, BiConsumer<String, Buffer> hear) {
        channels.forEach((other, channel) -> {
            if (Wiring.speaksFirst(protocol, other)) {
                hear.accept(parties.get(other), channel.receive(step, message));
            }
        });
    }

    /** All bytes, and the flights of the busiest channel. */
    Traffic takeTraffic() {
        return channels.values().stream()
                .map(Channel::takeTraffic)
                .reduce(
                        new Traffic(0, 0),
                        (a, b) -> new Traffic(a.bytesSent() + b.bytesSent(), Math.max(a.flights(), b.flights())));
    }

    /** Whether any peer's message has been received since this was last called. */
    boolean takeHeard() {
        return channels.values().stream().map(Channel::takeHeard).reduce(false, Boolean::logicalOr);
    }

    void wipeSpent() {
        channels.values().forEach(Channel::wipeSpent);
    }

    void abort(String publicReason) {
        channels.values().forEach(channel -> channel.abort(publicReason));
    }

    /** Closes every channel, even if one of them throws because its peer lacks something. */
    void close() {
        closeInTurn(channels.values().iterator());
    }

    private static void closeInTurn(Iterator<Channel> rest) {
        if (rest.hasNext()) {
            try {
                rest.next().close();
            } finally {
                closeInTurn(rest);
            }
        }
    }
}
