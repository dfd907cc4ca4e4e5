package io.garblekit.kernel;

import io.garblekit.memory.Buffer;

/** Runs AES and SHA-256 over many items at once. */
public interface CipherKernel {
    int DIGEST_BYTES = 32;

    int PREFIX_BYTES = 64;

    /**
     * XORs an AES-128-CTR stream into each of as many equal parts of {@code data} as there are keys. Stream i starts
     * at the counter block {@code nonce + i ‖ counter}, both big-endian. No two keys encrypt the same block, so one guess
     * at a key tests one stream.
     */
    default void aesCtr(Buffer keys, long nonce, long counter, Buffer data) {
        aesCtr(keys, nonce, counter, data, data);
    }

    /** Sets {@code data} to the source XOR those streams. The two may be the same memory. */
    void aesCtr(Buffer keys, long nonce, long counter, Buffer source, Buffer data);

    /**
     * Sets digest i to {@code SHA-256(prefix ‖ firstIndex + i·indexStep ‖ part i of messages)}, where the index takes
     * eight bytes, little-endian, and the prefix {@link #PREFIX_BYTES}.
     */
    void sha256(byte[] prefix, long firstIndex, long indexStep, Buffer messages, Buffer digests);

    /**
     * XORs {@code π(π(row i) ⊕ tweak) ⊕ π(row i)} into block j of part i of {@code out}, where π is AES under the key.
     * The tweak's low half is {@code firstIndex + i}, and its high half {@code 2j + bit i}.
     */
    void hashRows(Buffer key, Buffer rows, long firstIndex, Buffer bits, Buffer out);
}
