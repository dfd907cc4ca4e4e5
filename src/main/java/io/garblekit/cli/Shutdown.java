package io.garblekit.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;

/** Lets a long-lived command drain on SIGTERM or Ctrl-C, and then end with its own exit status. */
final class Shutdown {
    private static final CompletableFuture<Void> REQUESTED = new CompletableFuture<>();
    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();
    private static final AtomicBoolean HOOKED = new AtomicBoolean();

    private static volatile boolean ownsTheJvm;

    private Shutdown() {}

    /** Runs the program, and ends the JVM. */
    static void exitAfter(IntSupplier program, int statusIfItThrows) {
        ownsTheJvm = true;
        try {
            STATUS.complete(program.getAsInt());
        } finally {
            STATUS.complete(statusIfItThrows);
        }
        System.exit(STATUS.join());
    }

    /** Completes at the signal. From the first call on, the JVM waits for the program to return. */
    static CompletableFuture<Void> requested() {
        if (ownsTheJvm && !HOOKED.getAndSet(true)) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                REQUESTED.complete(null);
                // An exit would wait for this very hook, and the signal's own status would look like a failure.
                Runtime.getRuntime().halt(STATUS.join());
            }));
        }
        return REQUESTED;
    }
}
