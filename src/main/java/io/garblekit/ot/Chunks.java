package io.garblekit.ot;

import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Buffer;
import io.garblekit.security.InvalidInputException;

/** How SoftSpoken cuts the 128 bits of Δ into chunks of k bits. The last chunk has the rest. */
record Chunks(int bits) {
    Chunks {
        InvalidInputException.unless(
                bits >= 1 && bits <= ShareKernel.MAX_CHUNK_BITS,
                "SoftSpoken's k is from 1 to " + ShareKernel.MAX_CHUNK_BITS + ", not " + bits);
    }

    int count() {
        return (ShareKernel.DELTA_BITS + bits - 1) / bits;
    }

    int bitsOf(int chunk) {
        return Math.min(bits, ShareKernel.DELTA_BITS - chunk * bits);
    }

    int leaves() {
        return ((count() - 1) << bits) + (1 << bitsOf(count() - 1));
    }

    /** Returns a chunk's part of all the leaves' seeds. */
    Buffer seedsOf(int chunk, Buffer seeds) {
        return seeds.slice(chunk * (ShareKernel.SEED_BYTES << bits), ShareKernel.SEED_BYTES << bitsOf(chunk));
    }
}
