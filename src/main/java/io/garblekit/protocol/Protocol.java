package io.garblekit.protocol;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A protocol with its settings. It is immutable. Get one from {@code Protocols}; applications do not implement it. */
public interface Protocol {
    /** Returns its name in a job file, such as {@code lindell-riva}. */
    String name();

    /** Returns what each party of a job does, in the order of the parties. */
    List<String> roles();

    /** Returns whether it has preprocessing that a store can keep. */
    default boolean preprocesses() {
        return true;
    }

    /** Returns s if a cheater succeeds with probability about 2^-s, or nothing if the parties must not cheat and so nothing is checked. */
    OptionalInt statisticalSecurity();

    /** Returns the settings on which the parties must agree, by their names in a job file. */
    Map<String, String> parameters();
}
