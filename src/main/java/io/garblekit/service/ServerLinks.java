package io.garblekit.service;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Durations;
import io.garblekit.channel.Network;
import io.garblekit.channel.Step;
import io.garblekit.concurrent.Resources;
import io.garblekit.concurrent.Threads;
import io.garblekit.concurrent.Waiting;
import io.garblekit.memory.Buffer;
import io.garblekit.security.CheatingException;
import io.garblekit.security.PeerException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pairs this server's connections to one other server with the clients' connections. The server whose name sorts first connects
 * when it has a client, and names the client's token. The other always has one connection waiting for that.
 */
final class ServerLinks implements AutoCloseable {
    static final Step STEP = new Step("client-token", "the client's token");

    private static final Logger LOG = LoggerFactory.getLogger(ServerLinks.class);
    private static final int TOKEN_BYTES = 32;
    private static final int MOST_UNCLAIMED = 32;

    private final Network network;
    private final String self;
    private final String other;
    private final Duration timeout;
    private final Optional<Thread> listening;
    /** The oldest first. The monitor guards it. */
    private final Map<String, Channel> unclaimed = new LinkedHashMap<>();

    ServerLinks(Network network, String self, String other, Duration timeout) {
        this.network = network;
        this.self = self;
        this.other = other;
        this.timeout = timeout;
        this.listening =
                self.compareTo(other) < 0 ? Optional.empty() : Optional.of(Threads.start("server-links", this::listen));
    }

    Channel connect(byte[] token) {
        if (listening.isPresent()) {
            return claim(HexFormat.of().formatHex(token));
        }
        Channel channel = network.connect(self, other);
        Resources.runOrUndo(
                () -> channel.send(STEP, Buffer.copyOf(token)), () -> channel.abort("it could not name a client"));
        return channel;
    }

    @Override
    public void close() {
        listening.ifPresent(Threads::stop);
        dropAllBut(0);
    }

    private synchronized Channel claim(String token) {
        if (!Waiting.until(this, () -> unclaimed.containsKey(token), timeout)) {
            throw new PeerException(other + " did not join within " + Durations.format(timeout));
        }
        return requireNonNull(unclaimed.remove(token));
    }

    private void listen() {
        BackOff backOff = new BackOff(Duration.ofSeconds(1));
        String lastComplaint = "";
        try {
            while (!Thread.currentThread().isInterrupted()) {
                try {
                    if (awaitToken(network.connect(self, other))) {
                        backOff.reset();
                        continue;
                    }
                } catch (PeerException e) {
                    // A server that waits to be dialled times out whenever it has no clients.
                    if (!lastComplaint.equals(e.getMessage())
                            && !Thread.currentThread().isInterrupted()) {
                        lastComplaint = String.valueOf(e.getMessage());
                        LOG.info("No connection to {}: {}", other, lastComplaint);
                    }
                }
                TimeUnit.NANOSECONDS.sleep(backOff.afterFailure().toNanos());
            }
        } catch (InterruptedException | IllegalStateException closed) {
            LOG.debug("No longer waiting for {}", other);
        }
    }

    private boolean awaitToken(Channel channel) {
        try {
            String token = HexFormat.of()
                    .formatHex(
                            channel.receive(STEP, Buffer.allocate(TOKEN_BYTES)).toArray());
            offer(token, channel).ifPresent(earlier -> earlier.abort("the same client's token came again"));
            dropAllBut(MOST_UNCLAIMED);
            return true;
        } catch (PeerException | CheatingException e) {
            channel.abort("it is serving, and expected a client's token");
            return false;
        }
    }

    private synchronized Optional<Channel> offer(String token, Channel channel) {
        notifyAll();
        return Optional.ofNullable(unclaimed.put(token, channel));
    }

    private void dropAllBut(int newest) {
        List<Channel> dropped = new ArrayList<>();
        synchronized (this) {
            while (unclaimed.size() > newest) {
                dropped.add(unclaimed.remove(unclaimed.keySet().iterator().next()));
            }
        }
        dropped.forEach(channel -> channel.abort("that client did not come"));
    }
}
