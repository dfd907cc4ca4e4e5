package io.garblekit.protocol;

import io.garblekit.security.InvalidInputException;
import java.util.List;
import java.util.Map;

/**
 * The expected cost of a batch. Lists have one entry for each role.
 *
 * @param parameters the sizes that the search picked, by name
 * @param risks the base-2 logarithms of a cheater's chances, such as for one execution and for the batch
 * @param notes what those chances allow, in words, where it is not plain
 * @param phases by name, with traffic for the whole batch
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

    private static final double MAX_BYTES = 1e18;

    /** Refuses traffic that a plan's numbers could not hold. */
    public static void requireCountable(double bytes) {
        if (bytes > MAX_BYTES) {
            throw new InvalidInputException(
                    "this would send more than an exabyte; use a smaller circuit or fewer executions");
        }
    }

    /** {@code rounds} counts flights, those that cross as one; for the online phase, those of one execution. */
    public record Cost(int rounds, List<Long> bytesSent) {}
}
