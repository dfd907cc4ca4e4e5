package io.garblekit.channel;

import java.time.Duration;

/** Gives a party authenticated channels to its peers. It decides who listens and who dials. */
public interface Network extends AutoCloseable {
    Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    /** Waits for a new connection between the two. Each call on one side pairs with one call on the other. */
    Channel connect(String self, String peer);

    @Override
    void close();
}
