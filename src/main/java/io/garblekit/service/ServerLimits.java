package io.garblekit.service;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Durations;
import io.garblekit.channel.Network;
import io.garblekit.security.InvalidInputException;
import java.time.Duration;

/** What a server allows each client. It is immutable. */
public final class ServerLimits {
    @Internal
    public static final long USUAL_BUDGET = 1_000_000;

    @Internal
    public static final int USUAL_RATE = 10_000;

    @Internal
    public static final int USUAL_POOL = 16_384;

    private final long budget;
    private final int rate;
    private final int pool;
    private final Duration timeout;

    private ServerLimits(long budget, int rate, int pool, Duration timeout) {
        InvalidInputException.unless(
                budget >= 0 && rate >= 1 && pool >= 1,
                "a budget cannot be negative, and a rate and a pool are at least 1");
        this.budget = budget;
        this.rate = rate;
        this.pool = pool;
        this.timeout = Durations.requireTimeout(timeout);
    }

    public static ServerLimits defaults() {
        return new ServerLimits(USUAL_BUDGET, USUAL_RATE, USUAL_POOL, Network.DEFAULT_TIMEOUT);
    }

    /** Sets all the executions that a client ever gets from this store. Each is one query of the fixed inputs. */
    public ServerLimits withBudget(long executions) {
        return new ServerLimits(executions, rate, pool, timeout);
    }

    /** Sets the rate beyond which a client waits. If it would wait for half the timeout, it is refused. */
    public ServerLimits withRate(int executionsPerSecond) {
        return new ServerLimits(budget, executionsPerSecond, pool, timeout);
    }

    /** Sets the most executions that are kept prepared for a client, or that one call computes. */
    public ServerLimits withPool(int executions) {
        return new ServerLimits(budget, rate, executions, timeout);
    }

    /** Give the network's timeout. The server waits so long for another server and, when it closes, for running requests. */
    public ServerLimits withTimeout(Duration limit) {
        return new ServerLimits(budget, rate, pool, limit);
    }

    public long budget() {
        return budget;
    }

    int rate() {
        return rate;
    }

    int pool() {
        return pool;
    }

    Duration timeout() {
        return timeout;
    }
}
