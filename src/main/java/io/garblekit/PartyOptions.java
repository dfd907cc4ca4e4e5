package io.garblekit;

import io.garblekit.annotation.Internal;
import io.garblekit.backend.Backend;
import io.garblekit.engine.ConnectionOptions;
import io.garblekit.engine.handshake.PeerHello;
import io.garblekit.engine.handshake.RowClaim;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Progress;
import io.garblekit.protocol.spi.HangUps;
import io.garblekit.protocol.spi.Workers;
import io.garblekit.security.InvalidInputException;
import io.garblekit.store.Store;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Settings of one party that the others need not share. It is immutable. */
public final class PartyOptions {
    private final Backend backend;
    private final int threads;
    private final Progress progress;
    private final @Nullable Store store;
    private final String epoch;
    private final @Nullable Executor executor;
    private final @Nullable RowClaim rows;
    private final Function<String, HangUps> hangUps;

    private PartyOptions(
            Backend backend,
            int threads,
            Progress progress,
            @Nullable Store store,
            String epoch,
            @Nullable Executor executor,
            @Nullable RowClaim rows,
            Function<String, HangUps> hangUps) {
        this.backend = backend;
        this.threads = threads;
        this.progress = progress;
        this.store = store;
        this.epoch = epoch;
        this.executor = executor;
        this.rows = rows;
        this.hangUps = hangUps;
    }

    /**
     * Returns the fastest back end that works here, a thread for each processor, and preprocessing in memory. All connections
     * that are made with the result, or with options derived from it, share one count of each peer's hang-ups.
     */
    public static PartyOptions defaults() {
        Map<String, HangUps> inMemory = new ConcurrentHashMap<>();
        return new PartyOptions(
                Backend.AUTO,
                Workers.defaultThreads(),
                Progress.NONE,
                null,
                "",
                null,
                null,
                peer -> inMemory.computeIfAbsent(peer, HangUps::inMemory));
    }

    public PartyOptions withBackend(Backend value) {
        return new PartyOptions(value, threads, progress, store, epoch, executor, rows, hangUps);
    }

    public PartyOptions withThreads(int count) {
        InvalidInputException.unless(
                count >= 1 && count <= Workers.MAX_THREADS,
                "threads must be from 1 to " + Workers.MAX_THREADS + ", not " + count);
        return new PartyOptions(backend, count, progress, store, epoch, executor, rows, hangUps);
    }

    public PartyOptions withProgress(Progress listener) {
        return new PartyOptions(backend, threads, listener, store, epoch, executor, rows, hangUps);
    }

    /** Keeps preprocessing, bans and hang-ups there. The peers need stores too, and {@link Party#compute} runs only what is prepared. */
    public PartyOptions withStore(Store value) {
        return new PartyOptions(backend, threads, progress, value, epoch, executor, rows, hangUps);
    }

    /**
     * Names the version of this party's fixed inputs, such as a key's share. Parties that name one must name the same, and what
     * was stored under another is destroyed.
     */
    public PartyOptions withEpoch(String name) {
        InvalidInputException.unless(
                name.matches(PeerHello.EPOCH),
                "an epoch has at most 64 letters, digits, dots, hyphens and underscores");
        return new PartyOptions(backend, threads, progress, store, name, executor, rows, hangUps);
    }

    /** Runs asynchronous calls and parallel tasks there, on any number of threads. They block, so it must not be an event loop. */
    public PartyOptions withExecutor(Executor value) {
        return new PartyOptions(backend, threads, progress, store, epoch, value, rows, hangUps);
    }

    @Internal
    public PartyOptions withRows(RowClaim value) {
        return new PartyOptions(backend, threads, progress, store, epoch, executor, value, hangUps);
    }

    /** Counts the peer's hang-ups there. A party with a store counts them in the store instead. */
    @Internal
    public PartyOptions withHangUps(HangUps value) {
        return new PartyOptions(backend, threads, progress, store, epoch, executor, rows, peer -> value);
    }

    public Backend backend() {
        return backend;
    }

    public Optional<Store> store() {
        return Optional.ofNullable(store);
    }

    @Internal
    public ConnectionOptions forEngine() {
        return new ConnectionOptions(
                () -> Toolkit.create(backend),
                threads,
                progress,
                store(),
                epoch,
                Optional.ofNullable(executor),
                Optional.ofNullable(rows),
                hangUps);
    }
}
