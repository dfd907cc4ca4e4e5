package io.garblekit.cli;

import io.garblekit.channel.Network;
import io.garblekit.concurrent.OwnThreads;
import io.garblekit.security.GarblekitException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Tells the peers that this party's ids cannot be paired, so that they stop with a reason instead of waiting. */
final class RowRefusal {
    /** That is enough for peers that were started at the same time, and does not hold up this party's own error for long. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final String REASON = "its file has a blank or repeated id for --pair-by; see its own error";

    private RowRefusal() {}

    static void tell(String self, List<String> peers, Supplier<Network> starting) {
        OwnThreads threads = new OwnThreads("refusal");
        try (Network network = starting.get()) {
            CompletableFuture<?>[] told = peers.stream()
                    .map(peer -> CompletableFuture.runAsync(
                            () -> network.connect(self, peer).abort(REASON), threads::start))
                    .toArray(CompletableFuture[]::new);
            CompletableFuture.allOf(told)
                    .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (GarblekitException | CompletionException unreached) {
            // The fault in the file is the error to report.
        }
    }
}
