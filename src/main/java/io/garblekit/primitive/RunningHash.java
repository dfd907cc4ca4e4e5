package io.garblekit.primitive;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;

/**
 * A collision-resistant digest of a stream of any length, in constant memory. Both sides must add the same pieces. A long piece
 * is hashed as sixteen leaves side by side, which fills the kernel's vectors. Use it on one thread at a time.
 */
public final class RunningHash {
    private static final int LEAVES = 16;
    private static final int SHORTEST_LEAF = 128;

    private final Hash hash;
    private final Domain leafDomain;
    private final Domain linkDomain;

    /** The digest so far, then those of the latest piece's leaves and of the few bytes that they leave over. */
    private final Buffer link;

    private final Buffer digest;

    /** It lives in the arena. */
    public RunningHash(Hash hash, Domain domain, Arena arena) {
        this.hash = hash;
        this.leafDomain = domain.child("leaf");
        this.linkDomain = domain.child("link");
        this.link = arena.take(LEAVES + 2, Hash.BYTES);
        this.digest = arena.take(Hash.BYTES);
    }

    public RunningHash add(Buffer piece) {
        int leafBytes = piece.size() < LEAVES * SHORTEST_LEAF ? 0 : piece.size() / LEAVES;
        Cursor fields = link.cursor();
        Cursor parts = piece.cursor();
        fields.next(Hash.BYTES).copyFrom(digest);
        int used = Hash.BYTES;
        if (leafBytes > 0) {
            hash.digestEach(leafDomain, parts.next(LEAVES * leafBytes), fields.next(LEAVES * Hash.BYTES));
            used += LEAVES * Hash.BYTES;
        }
        Buffer rest = parts.rest();
        if (rest.size() > 0) {
            hash.digestEach(leafDomain, rest, fields.next(Hash.BYTES));
            used += Hash.BYTES;
        }
        hash.digestEach(linkDomain, link.slice(0, used), digest);
        return this;
    }

    /** Returns the digest of all that was added so far. The next {@link #add} overwrites it. */
    public Buffer digest() {
        return digest;
    }
}
