package io.garblekit.engine;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A blocking call behind a future. Cancelling the future, or completing it from outside, interrupts the call and undoes it. */
public final class AsyncCall<T extends @Nullable Object> {
    private final CompletableFuture<T> future = new CompletableFuture<>();
    private final Supplier<T> call;
    private final Consumer<T> undo;

    // The monitor guards these.
    private @Nullable Thread running;
    private boolean interrupted;

    /** {@code undo} gets a result that nobody will see. */
    @SuppressWarnings("FutureReturnValueIgnored") // An interruption cannot fail.
    AsyncCall(Supplier<T> call, Consumer<T> undo) {
        this.call = call;
        this.undo = undo;
        future.whenComplete((result, failure) -> interrupt());
    }

    /** Runs a call that opens something, which is closed if nobody wants it any more. */
    public static <T> CompletableFuture<T> open(Executor executor, Supplier<T> opening, Consumer<T> close) {
        AsyncCall<T> call = new AsyncCall<>(opening, close);
        executor.execute(() -> call.run(succeeded -> {}));
        return call.future;
    }

    CompletableFuture<T> future() {
        return future;
    }

    /** {@code beforeCompleting} hears whether the call succeeded, before any of the future's callbacks runs. */
    void run(Consumer<Boolean> beforeCompleting) {
        T result;
        try {
            result = callUnlessCancelled();
        } catch (RuntimeException | Error e) {
            beforeCompleting.accept(false);
            future.completeExceptionally(e);
            return;
        }
        beforeCompleting.accept(true);
        if (!future.complete(result)) {
            undo.accept(result);
        }
    }

    private T callUnlessCancelled() {
        try {
            if (!begin()) {
                throw new CancellationException();
            }
            return call.get();
        } finally {
            end();
        }
    }

    private synchronized boolean begin() {
        running = Thread.currentThread();
        return !future.isDone();
    }

    private synchronized void end() {
        running = null;
        if (interrupted) {
            Thread.interrupted();
        }
    }

    private synchronized void interrupt() {
        if (running != null) {
            interrupted = true;
            running.interrupt();
        }
    }
}
