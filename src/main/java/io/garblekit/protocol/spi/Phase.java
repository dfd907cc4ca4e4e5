package io.garblekit.protocol.spi;

/** The phases for which a connection adds up time and traffic. */
public enum Phase {
    SETUP,
    /** Preparing for circuits that are not known yet. */
    INDEPENDENT,
    /** Preparing for a known circuit, without its inputs. */
    OFFLINE,
    ONLINE
}
