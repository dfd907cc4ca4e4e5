package io.garblekit.primitive;

/** A keyed pseudorandom function from byte strings to 32 bytes. */
public interface Prf {
    byte[] apply(byte[] input);
}
