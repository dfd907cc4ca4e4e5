package io.garblekit.channel;

import io.garblekit.security.InvalidInputException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Gives a party authenticated channels to its peers. It decides who listens and who dials. */
public interface Network extends AutoCloseable {
    Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    /** Returns a network of channels that the application has made, by the peers' names. Each serves one connection, which closes it. */
    static Network of(Map<String, Channel> channels) {
        Map<String, Channel> unclaimed = new ConcurrentHashMap<>(channels);
        return new Network() {
            @Override
            public Channel connect(String self, String peer) {
                return Optional.ofNullable(unclaimed.remove(peer))
                        .orElseThrow(() -> new InvalidInputException("this network has no unused channel to " + peer));
            }

            @Override
            public void close() {
                unclaimed.values().forEach(Channel::close);
                unclaimed.clear();
            }
        };
    }

    /** Waits for a new connection between the two. Each call on one side pairs with one call on the other. */
    Channel connect(String self, String peer);

    /** Returns when the certificates that it holds end, by party: its own, and those of pinned peers. */
    default Map<String, Instant> certificateExpiries() {
        return Map.of();
    }

    @Override
    void close();
}
