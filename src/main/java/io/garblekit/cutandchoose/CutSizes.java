package io.garblekit.cutandchoose;

/** Of {@code circuits} garbled circuits, {@code bucket} go to each of the executions, and the rest are checked. */
public record CutSizes(int executions, int bucket, int circuits) {

    public CutSizes {
        if (executions < 1 || bucket < 1 || circuits < (long) executions * bucket) {
            throw new IllegalArgumentException(
                    circuits + " circuits cannot fill " + executions + " buckets of " + bucket);
        }
    }

    public int evaluated() {
        return executions * bucket;
    }

    public int checked() {
        return circuits - evaluated();
    }
}
