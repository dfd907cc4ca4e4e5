package io.garblekit.engine;

import io.garblekit.channel.Traffic;
import io.garblekit.protocol.spi.Phase;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Adds up time, rounds and bytes for each phase, so that protocols need no stopwatches. */
public final class PhaseMeter {
    /** {@code rounds} is the most that one stage of the phase has taken. */
    public record Totals(Duration time, int rounds, long bytesSent) {}

    private final Map<Phase, Totals> phases = new EnumMap<>(Phase.class);

    PhaseMeter(List<Phase> listed) {
        listed.forEach(phase -> phases.put(phase, new Totals(Duration.ZERO, 0, 0)));
    }

    public synchronized Map<Phase, Totals> totals() {
        return new EnumMap<>(phases);
    }

    synchronized void add(Phase phase, Duration time, Traffic traffic) {
        phases.computeIfPresent(
                phase,
                (unused, sum) -> new Totals(
                        sum.time().plus(time),
                        Math.max(sum.rounds(), traffic.flights()),
                        sum.bytesSent() + traffic.bytesSent()));
    }
}
