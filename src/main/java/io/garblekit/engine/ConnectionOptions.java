package io.garblekit.engine;

import io.garblekit.concurrent.OwnThreads;
import io.garblekit.engine.handshake.PeerHello;
import io.garblekit.engine.handshake.RowClaim;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Progress;
import io.garblekit.protocol.spi.HangUps;
import io.garblekit.store.Store;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One party's own settings for a connection. {@code toolkits} makes each connection's kernels, memory and randomness. The epoch
 * is empty if there is none, and only the runner claims rows. A party without a store finds each peer's count by its name in
 * {@code hangUps}.
 */
public record ConnectionOptions(
        Supplier<Toolkit> toolkits,
        int threads,
        Progress progress,
        Optional<Store> store,
        String epoch,
        Optional<Executor> executor,
        Optional<RowClaim> rows,
        Function<String, HangUps> hangUps) {
    /** Returns the options of a party that has no store, no epoch and no executor. */
    public static ConnectionOptions inMemory(Toolkit toolkit, int threads, Progress progress) {
        return new ConnectionOptions(
                () -> toolkit,
                threads,
                progress,
                Optional.empty(),
                "",
                Optional.empty(),
                Optional.empty(),
                HangUps::inMemory);
    }

    /** Without an executor each call gets a new thread, which leaves nothing to shut down. */
    public Executor executorForCalls() {
        return executor.orElseGet(() -> new OwnThreads("call")::start);
    }

    PeerHello helloFor(PeerHello.Purpose purpose) {
        return new PeerHello(purpose, store.map(Store::id).orElse(""), epoch, rows);
    }
}
