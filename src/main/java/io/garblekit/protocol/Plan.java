package io.garblekit.protocol;

import java.util.List;
import java.util.Map;

/**
 * The expected cost of a batch. Lists have one entry for each role.
 *
 * @param parameters the sizes that the search picked, by name
 * @param risks the base-2 logarithms of a cheater's chances, such as for one execution and for the batch
 * @param notes what those chances allow, in words, where it is not plain
 * @param phases by their names in lower case, such as {@code online}, with traffic for the whole batch
 * @param memoryBytes at the peak, without the JVM's own
 * @param storageBytes of preprocessing, between the phases
 */
public record Plan(
        Map<String, Long> parameters,
        Map<String, Double> risks,
        List<String> notes,
        Map<String, Cost> phases,
        List<Long> memoryBytes,
        List<Long> storageBytes) {

    /** {@code rounds} counts flights, those that cross as one; for the online phase, those of one execution. */
    public record Cost(int rounds, List<Long> bytesSent) {}
}
