package io.garblekit.cutandchoose;

/** What the search for a bucket size prefers. */
public enum Goal {
    /** The cheapest offline phase. */
    FEWEST_CIRCUITS,
    /** The quickest online phase that takes at most twice the fewest circuits. */
    SMALLEST_BUCKET
}
