package io.garblekit.service;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Keeps a client from having a server prepare for nothing. Executions that it computes are paid for by its budget. Once it has
 * had too many prepared without computing them, it must rest after each batch. It is thread-safe.
 */
final class PreparingMeter {
    /** Such a client gets a tenth of the time. */
    private static final int REST_PER_WORK = 9;

    /** One that is computed also makes up for one that was lost, as in a crash or a refresh. */
    private static final int CREDIT_PER_EXECUTION = 2;

    private final long allowance;
    private final LongSupplier clock;
    private long unused;
    private long restUntil;

    PreparingMeter(long allowance, LongSupplier clock) {
        this.allowance = allowance;
        this.clock = clock;
        this.restUntil = clock.getAsLong();
    }

    /** Returns how long the client's next batch must wait. */
    synchronized Duration rest() {
        return Duration.ofNanos(unused <= allowance ? 0 : Math.max(0, restUntil - clock.getAsLong()));
    }

    /** It is called for a batch that has failed too. */
    synchronized void onPrepared(int executions, Duration work) {
        unused = Math.min(2 * allowance, unused + executions);
        if (unused > allowance) {
            restUntil = clock.getAsLong() + rest().toNanos() + REST_PER_WORK * work.toNanos();
        }
    }

    synchronized void onComputed(int executions) {
        unused = Math.max(0, unused - (long) CREDIT_PER_EXECUTION * executions);
    }
}
