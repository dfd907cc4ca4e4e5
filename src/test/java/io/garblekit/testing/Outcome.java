package io.garblekit.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.security.CheatingException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** How one side's work ended: with a value, or with a failure. */
public record Outcome<T>(T value, Throwable failure) {

    /** Starts the work on a thread of its own. */
    public static <T> CompletableFuture<Outcome<T>> start(Callable<T> work) {
        return CompletableFuture.supplyAsync(() -> of(work), task -> new Thread(task).start());
    }

    public static <T> Outcome<T> of(Callable<T> work) {
        try {
            return new Outcome<>(work.call(), null);
        } catch (Exception | AssertionError e) {
            return new Outcome<>(null, e);
        }
    }

    public T get() {
        if (failure != null) {
            throw new AssertionError("expected a result, but it failed", failure);
        }
        return value;
    }

    public void assertCaughtCheating(String check) {
        assertThat(failure).isInstanceOf(CheatingException.class).hasMessageContaining(check);
    }
}
