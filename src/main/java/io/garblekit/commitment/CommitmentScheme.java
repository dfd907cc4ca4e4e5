package io.garblekit.commitment;

import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;

/** Non-interactive commitments to arrays of equal-sized values, each bound to a domain and its position. */
public interface CommitmentScheme {
    int commitmentBytes();

    /** Returns the fresh random bytes that each value needs. Value and salt together are the opening. */
    int saltBytes();

    /** Commits to as many values as there is room for in {@code commitments}. */
    void commit(Domain domain, Buffer values, Buffer salts, Buffer commitments);

    /** Returns whether every opening is right, in a time that does not tell which is wrong. */
    boolean verify(Domain domain, Buffer values, Buffer salts, Buffer commitments);
}
