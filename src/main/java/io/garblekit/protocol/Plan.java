package io.garblekit.protocol;

import java.util.List;
import java.util.Map;

/**
 * The expected cost of a batch. Lists have one entry for each role.
 *
 * @param parameters the sizes that the search picked, by name
 * @param risks the base-2 logarithm of a cheater's whole chance, for one execution and for the batch
 * @param phases by name, with traffic for the whole batch
 * @param memoryBytes at the peak, without the JVM's own
 * @param storageBytes of preprocessing, between the phases
 */
public record Plan(
        Map<String, Long> parameters,
        Map<String, Double> risks,
        Map<String, Cost> phases,
        List<Long> memoryBytes,
        List<Long> storageBytes) {

    /** {@code rounds} counts one-way flights; for the online phase, those of one execution. */
    public record Cost(int rounds, List<Long> bytesSent) {}
}
