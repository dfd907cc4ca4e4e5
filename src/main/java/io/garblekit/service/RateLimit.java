package io.garblekit.service;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Admits so many a second, with bursts of up to one second's worth. It is thread-safe. */
@Internal
public final class RateLimit {
    private static final double NANOS_PER_SECOND = 1e9;

    private final double perNano;
    private final double burst;
    private final LongSupplier clock;
    /** Negative while admitted callers are still waiting. */
    private double tokens;

    private long counted;

    public RateLimit(int perSecond) {
        this(perSecond, System::nanoTime);
    }

    RateLimit(int perSecond, LongSupplier clock) {
        InvalidInputException.unless(perSecond >= 1, "a rate must be at least 1 a second");
        this.perNano = perSecond / NANOS_PER_SECOND;
        this.burst = perSecond;
        this.clock = clock;
        this.tokens = burst;
        this.counted = clock.getAsLong();
    }

    /** Returns how long the caller must wait before it does so many; empty, with nothing counted, if that is beyond its patience. */
    public synchronized Optional<Duration> admit(int count, Duration patience) {
        long now = clock.getAsLong();
        tokens = Math.min(burst, tokens + (now - counted) * perNano);
        counted = now;
        Duration wait = Duration.ofNanos((long) (Math.max(0, count - tokens) / perNano));
        if (wait.compareTo(patience) > 0) {
            return Optional.empty();
        }
        tokens -= count;
        return Optional.of(wait);
    }
}
