package io.garblekit.primitive;

import io.garblekit.kernel.CipherKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;

/** AES-128 in counter mode. Key and nonce are hashed from domain and seed, so that one guess at a key tests only one stream. */
final class AesCtrPrg implements Prg {
    private final CipherKernel kernel;
    private final Buffer key;
    private final long nonce;

    /** The key lives in the arena, so the generator must not outlive it. */
    AesCtrPrg(CipherKernel kernel, Domain domain, Buffer seed, Arena arena) {
        if (seed.size() < Buffer.BLOCK) {
            throw new IllegalArgumentException("a seed needs at least " + Buffer.BLOCK + " bytes");
        }
        Buffer digest = arena.take(Hash.BYTES);
        new Sha256(kernel).digestEach(domain, seed, digest);
        this.kernel = kernel;
        this.key = digest.slice(0, Buffer.BLOCK);
        this.nonce = digest.getLong(Buffer.BLOCK);
    }

    @Override
    public void xorInto(int stream, long offset, Buffer data) {
        xorInto(stream, offset, data, data);
    }

    @Override
    public void xorInto(int stream, long offset, Buffer source, Buffer data) {
        if (offset < 0 || offset % Buffer.BLOCK != 0) {
            throw new IllegalArgumentException("the offset must be a whole number of blocks");
        }
        kernel.aesCtr(key, nonce + stream, offset / Buffer.BLOCK, source, data);
    }
}
