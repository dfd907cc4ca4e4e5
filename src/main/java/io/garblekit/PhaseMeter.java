package io.garblekit;

import io.garblekit.channel.Traffic;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Adds up time, rounds and bytes for each phase, so that protocols need no stopwatches. */
final class PhaseMeter {
    static final String SETUP = "setup";
    static final String INDEPENDENT = "independent";
    static final String OFFLINE = "offline";
    static final String ONLINE = "online";

    private final Peers peers;
    private final Map<String, Report.Phase> phases = new LinkedHashMap<>();

    PhaseMeter(Peers peers) {
        this.peers = peers;
        Stream.of(SETUP, INDEPENDENT, OFFLINE, ONLINE)
                .filter(name -> peers.protocol().keepsStock() || !name.equals(INDEPENDENT))
                .forEach(name -> phases.put(name, new Report.Phase(Duration.ZERO, 0, 0)));
    }

    void measure(String phase, Runnable work) {
        long start = System.nanoTime();
        work.run();
        add(phase, Duration.ofNanos(System.nanoTime() - start), peers.takeTraffic());
    }

    synchronized Map<String, Report.Phase> phases() {
        return Collections.unmodifiableMap(new LinkedHashMap<>(phases));
    }

    private synchronized void add(String phase, Duration time, Traffic traffic) {
        phases.computeIfPresent(
                phase,
                (name, sum) -> new Report.Phase(
                        sum.time().plus(time),
                        Math.max(sum.rounds(), traffic.flights()),
                        sum.bytesSent() + traffic.bytesSent()));
    }
}
