package io.garblekit.garbling;

/** A pass that reads tables, and checks some copies and evaluates others without a branch or an address showing which. */
public interface Audit extends Pass {
    /** For a checked copy, zero if all its tables so far are those of its keys. For an evaluated one, garbage and secret. */
    long differences(int copy);
}
