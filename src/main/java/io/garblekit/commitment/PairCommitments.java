package io.garblekit.commitment;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.RunningHash;
import io.garblekit.primitive.Toolkit;

/**
 * One digest of the {@link KeyCommitments} to many pairs of random blocks, such as the two labels of each wire. It opens
 * one block of every pair, with the commitment to the other. A pair is all first blocks, and then all second ones.
 */
public final class PairCommitments {
    /** An opening takes so many bytes for each pair. It has all the blocks, and then all the commitments to their partners. */
    public static final int OPENING_BYTES = Buffer.BLOCK + KeyCommitments.BYTES;

    private final Toolkit toolkit;
    private final Domain domain;
    private final KeyCommitments commitments;

    public PairCommitments(Toolkit toolkit, Domain domain) {
        this.toolkit = toolkit;
        this.domain = domain;
        this.commitments = new KeyCommitments(toolkit);
    }

    /** Returns the opened blocks within an opening. */
    public static Buffer blocksOf(Buffer opening) {
        return opening.slice(0, opening.size() / OPENING_BYTES * Buffer.BLOCK);
    }

    public static Buffer partnersOf(Buffer opening) {
        int blockBytes = blocksOf(opening).size();
        return opening.slice(blockBytes, opening.size() - blockBytes);
    }

    public Buffer commit(Buffer pair, Arena arena) {
        try (Arena scratch = toolkit.arena()) {
            return digest(commitTo(pair.part(0, 2), scratch), commitTo(pair.part(1, 2), scratch), arena);
        }
    }

    /** Opens the block of each pair that its position names. */
    public Buffer open(Buffer pair, Bits positions, Arena arena) {
        Buffer opening = arena.take(positions.length(), OPENING_BYTES);
        try (Arena scratch = toolkit.arena()) {
            Buffer opened = toolkit.select(pair, positions, scratch);
            Buffer partners = toolkit.xor(toolkit.xor(scratch.copyOf(opened), pair.part(0, 2)), pair.part(1, 2));
            blocksOf(opening).copyFrom(opened);
            commitments.commit(domain, partners, partnersOf(opening));
        }
        return opening;
    }

    /** Returns all ones if the opening is of these positions under the digest, and else zero, in a time that tells nothing. */
    public long verify(Buffer opening, Bits positions, Buffer digest) {
        try (Arena scratch = toolkit.arena()) {
            Buffer firsts = commitTo(blocksOf(opening), scratch);
            Buffer both = toolkit.xor(scratch.copyOf(firsts), partnersOf(opening));
            toolkit.xorWhere(firsts, both, positions);
            return digest.equalityMask(0, digest(firsts, toolkit.xor(both, firsts), scratch));
        }
    }

    private Buffer commitTo(Buffer blocks, Arena arena) {
        Buffer committed = arena.take(blocks.size() / Buffer.BLOCK, KeyCommitments.BYTES);
        commitments.commit(domain, blocks, committed);
        return committed;
    }

    private Buffer digest(Buffer firsts, Buffer seconds, Arena arena) {
        return new RunningHash(toolkit.hash(), domain, arena)
                .add(firsts)
                .add(seconds)
                .digest();
    }
}
