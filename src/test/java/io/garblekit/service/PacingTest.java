package io.garblekit.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PacingTest {
    @Test
    void aRateAllowsOneSecondsBurstAndThenMakesCallersWaitOrRefuses() {
        AtomicLong now = new AtomicLong();
        RateLimit rate = new RateLimit(10, now::get);
        assertThat(rate.admit(10, Duration.ZERO)).contains(Duration.ZERO);
        assertThat(rate.admit(1, Duration.ZERO)).isEmpty();
        assertThat(rate.admit(5, Duration.ofSeconds(1)).orElseThrow())
                .isCloseTo(Duration.ofMillis(500), Duration.ofMillis(1));
        assertThat(rate.admit(6, Duration.ofSeconds(1))).isEmpty();
        now.set(Duration.ofHours(1).toNanos());
        assertThat(rate.admit(11, Duration.ZERO)).isEmpty();
        assertThat(rate.admit(10, Duration.ZERO)).isPresent();
    }

    @Test
    void aClientThatPreparesForNothingGetsATenthOfTheTime() {
        AtomicLong clock = new AtomicLong();
        PreparingMeter meter = new PreparingMeter(100, clock::get);
        meter.onPrepared(100, Duration.ofSeconds(60));
        assertThat(meter.rest()).isZero();

        meter.onPrepared(10, Duration.ofSeconds(2));
        meter.onPrepared(10, Duration.ofSeconds(1));
        clock.addAndGet(Duration.ofSeconds(7).toNanos());
        meter.onComputed(1);
        assertThat(meter.rest()).hasSeconds(20);

        meter.onComputed(9);
        assertThat(meter.rest()).isZero();
    }

    @Test
    void pausesDoubleUpToALimitUntilASuccess() {
        BackOff backOff = new BackOff(Duration.ofMillis(300));
        for (long full : List.of(50L, 100L, 200L, 300L, 300L)) {
            assertThat(backOff.afterFailure().toMillis()).isBetween(full * 3 / 4, full);
        }
        backOff.reset();
        assertThat(backOff.afterFailure()).isLessThanOrEqualTo(Duration.ofMillis(50));
    }
}
