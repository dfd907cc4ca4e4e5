package io.garblekit.primitive;

import io.garblekit.kernel.CipherKernel;
import io.garblekit.memory.Buffer;

/** A collision-resistant hash with 32-byte digests, which the protocols treat as a random oracle. */
public interface Hash {
    int BYTES = CipherKernel.DIGEST_BYTES;

    /** Hashes the parts, with their boundaries. */
    byte[] digest(Domain domain, byte[]... parts);

    /** Hashes each of as many equal messages as there are digests, together with its position. */
    void digestEach(Domain domain, Buffer messages, Buffer digests);

    /** As {@link #digestEach}, but every message as though it were the first: for testing guesses. */
    void digestAlike(Domain domain, Buffer messages, Buffer digests);
}
