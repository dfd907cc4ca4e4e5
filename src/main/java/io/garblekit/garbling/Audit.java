package io.garblekit.garbling;

/** A pass that reads tables, and checks some copies and evaluates others without a branch or an address showing which. */
public interface Audit extends Pass {
    /** Returns zero for a checked copy whose tables so far are those of its keys. For an evaluated copy the result is secret garbage. */
    long differences(int copy);
}
