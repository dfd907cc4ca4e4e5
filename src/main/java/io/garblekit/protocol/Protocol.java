package io.garblekit.protocol;

import io.garblekit.annotation.Internal;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A protocol with its settings. Immutable. Get one from {@code Protocols}; applications do not implement it. */
public interface Protocol {
    String name();

    /** One name for each party, in order. */
    List<String> roles();

    /** Whether all roles speak first, and all learn the whole output. Otherwise only the last does either. */
    @Internal
    default boolean isSymmetric() {
        return false;
    }

    /** Whether it hands each role that role's own part of the output, authenticated. */
    @Internal
    default boolean separatesOutputs() {
        return false;
    }

    /** Whether it prepares executions only when told to, and runs any others unprepared. */
    @Internal
    default boolean preparesOnRequestOnly() {
        return false;
    }

    /** Whether it has preprocessing that a store can keep. */
    default boolean preprocesses() {
        return true;
    }

    /** Refuses settings under which new batches may not go into a store. What a store has already still runs. */
    @Internal
    default void requireStorable() {}

    /** Whether its sessions are {@link StockingSession}s. */
    @Internal
    default boolean keepsStock() {
        return false;
    }

    /** A cheater succeeds with probability about 2^-bits. Empty if the protocol trusts the parties to follow it. */
    OptionalInt statisticalSecurity();

    /** The settings on which the parties must agree, by their names in a job file. */
    Map<String, String> parameters();

    /** What so many executions in one batch will cost, with so many threads at each party. Touches no network. */
    @Internal
    Plan plan(Computation computation, int executions, int threads);

    /** Does the set-up that needs no circuit, such as base OTs. */
    @Internal
    Session open(Environment environment);
}
