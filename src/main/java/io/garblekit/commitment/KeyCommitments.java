package io.garblekit.commitment;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;

/**
 * Hash commitments without a salt (Lindell and Riva 2015, section 5), which halves their openings. They hide only values
 * with 128 bits of entropy, such as labels and seeds. For anything else use {@link HashCommitments}.
 */
public final class KeyCommitments {
    public static final int BYTES = Hash.BYTES;

    private final Toolkit toolkit;

    public KeyCommitments(Toolkit toolkit) {
        this.toolkit = toolkit;
    }

    /** Commits to as many equal keys as there is room for in {@code commitments}. */
    public void commit(Domain domain, Buffer keys, Buffer commitments) {
        toolkit.hash().digestEach(domain, keys, commitments);
    }

    /** Returns whether every key is right, in a time that does not tell which is wrong. */
    public boolean verify(Domain domain, Buffer keys, Buffer commitments) {
        try (Arena arena = toolkit.arena()) {
            Buffer expected = arena.take(commitments.size());
            commit(domain, keys, expected);
            return toolkit.equal(expected, commitments);
        }
    }
}
