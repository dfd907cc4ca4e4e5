package io.garblekit;

import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.StockingSession;

/** When the executions of one call are prepared: all that are missing at once or, under {@code lego}, in equal parts. */
final class Schedule {
    private final Session session;
    private final Computation computation;
    private final int perPart;
    private final int parts;

    Schedule(Session session, Computation computation, int executions) {
        this.session = session;
        this.computation = computation;
        this.perPart = session instanceof StockingSession stocking
                ? stocking.executionsPerSlab(computation)
                : Integer.MAX_VALUE;
        this.parts = partsFor(Math.max(0, executions - session.available(computation)));
        if (perPart == 0 && parts > 0 && session instanceof StockingSession stocking) {
            stocking.requireFeasibleInLayers(computation, parts);
        }
    }

    /** They share one bound on cheating. */
    int parts() {
        return Math.max(1, parts);
    }

    /** How many to prepare before going on, with so many left to run. */
    int due(int left) {
        int missing = left - session.available(computation);
        boolean waits = parts > 1 && session.available(computation) > 0;
        return missing <= 0 || perPart == 0 || waits ? 0 : (missing - 1) / partsFor(missing) + 1;
    }

    private int partsFor(int missing) {
        return missing == 0 ? 0 : (missing - 1) / Math.max(1, perPart) + 1;
    }
}
