package io.garblekit;

import io.garblekit.backend.Backend;
import io.garblekit.protocol.Progress;
import io.garblekit.protocol.Workers;
import io.garblekit.security.InvalidInputException;

/** Settings of one party that the others need not share. Immutable. */
public final class PartyOptions {
    private final Backend backend;
    private final int threads;
    private final Progress progress;

    private PartyOptions(Backend backend, int threads, Progress progress) {
        this.backend = backend;
        this.threads = threads;
        this.progress = progress;
    }

    /** The fastest back end that works here, and a thread for each processor. */
    public static PartyOptions defaults() {
        return new PartyOptions(Backend.AUTO, Workers.defaultThreads(), Progress.NONE);
    }

    public PartyOptions withBackend(Backend value) {
        return new PartyOptions(value, threads, progress);
    }

    public PartyOptions withThreads(int count) {
        if (count < 1 || count > Workers.MAX_THREADS) {
            throw new InvalidInputException("threads must be from 1 to " + Workers.MAX_THREADS + ", not " + count);
        }
        return new PartyOptions(backend, count, progress);
    }

    public PartyOptions withProgress(Progress listener) {
        return new PartyOptions(backend, threads, listener);
    }

    public Backend backend() {
        return backend;
    }

    int threads() {
        return threads;
    }

    Progress progress() {
        return progress;
    }
}
