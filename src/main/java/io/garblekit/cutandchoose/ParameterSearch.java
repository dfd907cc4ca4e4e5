package io.garblekit.cutandchoose;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds how many circuits keep the chance of a bucket's failure within 2^-security. */
public record ParameterSearch(BucketFailure failure, int security, Bound bound, int executions) {
    @Internal
    public static final int MAX_EXECUTIONS = 1 << 20;

    @Internal
    public static final int MAX_BUCKET = 256;

    static final int MAX_CIRCUITS = 1 << 26;

    public ParameterSearch {
        InvalidInputException.unless(
                executions >= 1 && executions <= MAX_EXECUTIONS,
                "one batch holds from 1 to " + MAX_EXECUTIONS + " executions, not " + executions);
    }

    /** Returns the fewest circuits for buckets of this size. */
    public CutSizes withBucket(int bucket) {
        return tryBucket(bucket)
                .orElseThrow(
                        () -> new InvalidInputException("buckets of " + bucket + " would need more than " + MAX_CIRCUITS
                                + " circuits for " + executions + " execution(s); let the search pick the size"));
    }

    public CutSizes best(Goal goal) {
        List<CutSizes> candidates = new ArrayList<>();
        int fewest = MAX_CIRCUITS;
        for (int bucket = 1; bucket <= MAX_BUCKET && (long) bucket * executions < fewest; bucket++) {
            Optional<CutSizes> candidate = tryBucket(bucket);
            if (candidate.isPresent()) {
                candidates.add(candidate.get());
                fewest = Math.min(fewest, candidate.get().circuits());
            }
        }
        int allowed = goal == Goal.FEWEST_CIRCUITS ? fewest : 2 * fewest;
        return candidates.stream()
                .filter(sizes -> sizes.circuits() <= allowed)
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("no cut-and-choose reaches " + security + " bits"));
    }

    /** Returns the fewest circuits, or nothing if buckets of this size would need too many. */
    @Internal
    public Optional<CutSizes> tryBucket(int bucket) {
        if ((long) bucket * executions >= MAX_CIRCUITS || !suffices(bucket, MAX_CIRCUITS)) {
            return Optional.empty();
        }
        int tooFew = bucket * executions;
        int enough = MAX_CIRCUITS;
        while (enough - tooFew > 1) {
            int middle = (tooFew + enough) >>> 1;
            if (suffices(bucket, middle)) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return Optional.of(new CutSizes(executions, bucket, enough));
    }

    private boolean suffices(int bucket, int circuits) {
        return failure.log2Chance(new CutSizes(executions, bucket, circuits), bound) <= -security;
    }
}
