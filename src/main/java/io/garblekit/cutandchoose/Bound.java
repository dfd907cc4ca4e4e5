package io.garblekit.cutandchoose;

/** What the chance of cheating is bounded over. */
public enum Bound {
    /** Any execution of a batch. The garbler sees which bucket is bad, so this is the bound that protects you. */
    BATCH,
    /** One given execution, as in the papers. Over a batch of N it is up to N times weaker. */
    EXECUTION
}
