package io.garblekit.protocol.spi;

import java.util.List;
import java.util.Map;

/**
 * Work that needs no inputs, and publishes records. A session returns it undone, and the engine then runs it. The parties
 * compare its terms first, so that different calls are reported as a mistake.
 */
public record Preparation(Phase phase, List<Map.Entry<String, Object>> terms, Runnable work) {
    /** Returns the preparation of one batch of executions. */
    public static Preparation ofBatch(int executions, Runnable work) {
        return new Preparation(
                Phase.OFFLINE, List.of(Map.entry("call", "preprocess"), Map.entry("executions", executions)), work);
    }
}
