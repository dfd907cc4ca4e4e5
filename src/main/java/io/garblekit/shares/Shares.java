package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;

/**
 * One party's side of some bits that neither party knows and neither can change. It has a block of each kind for each bit.
 * A party's key and its peer's MAC add up to the bit times that party's Δ. All of it is secret.
 */
public record Shares(Buffer keys, Buffer macs) {
    public Shares {
        if (keys.size() != macs.size() || keys.size() % Buffer.BLOCK != 0) {
            throw new IllegalArgumentException("each shared bit has one key and one MAC, of a block each");
        }
    }

    /** Returns shares of so many bits that are 0. */
    public static Shares zeros(int count, Arena arena) {
        return new Shares(arena.blocks(count), arena.blocks(count));
    }

    /** Returns room for shares that the caller will overwrite. */
    @Internal
    public static Shares unset(int count, Arena arena) {
        return new Shares(arena.takeDirty(count * Buffer.BLOCK), arena.takeDirty(count * Buffer.BLOCK));
    }

    public int count() {
        return keys.size() / Buffer.BLOCK;
    }

    /** Returns a view of some of the bits. */
    public Shares slice(int first, int count) {
        int offset = first * Buffer.BLOCK;
        return new Shares(keys.slice(offset, count * Buffer.BLOCK), macs.slice(offset, count * Buffer.BLOCK));
    }
}
