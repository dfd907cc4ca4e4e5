package io.garblekit.primitive;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Optional;

/**
 * A group of prime order in which Diffie–Hellman is hard, written additively. Multiplications treat their scalars as secret.
 * Its elements are of type E.
 */
public interface Group<E> {
    E generator();

    /** Returns a uniform scalar that is not zero. */
    BigInteger randomScalar(SecureRandom random);

    E multiply(E element, BigInteger scalar);

    /** Multiplies as {@link #multiply} does, but more quickly when the same element comes many times. */
    E multiplyFixed(E element, BigInteger scalar);

    E add(E a, E b);

    E subtract(E a, E b);

    /** Returns an element whose logarithm nobody knows. The time may depend on the message. */
    E hashToGroup(byte[] message);

    boolean isIdentity(E element);

    int encodedBytes();

    /** Encodes any element but the identity. */
    byte[] encode(E element);

    /** Returns nothing unless the bytes are the one encoding of an element other than the identity. */
    Optional<E> decode(byte[] encoding);
}
