package io.garblekit.commitment;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;

/** SHA-256 of domain, position, a 128-bit salt and the value. */
public final class HashCommitments implements CommitmentScheme {
    private static final int SALT = Buffer.BLOCK;

    private final Toolkit toolkit;
    private final KeyCommitments unsalted;

    public HashCommitments(Toolkit toolkit) {
        this.toolkit = toolkit;
        this.unsalted = new KeyCommitments(toolkit);
    }

    @Override
    public int commitmentBytes() {
        return Hash.BYTES;
    }

    @Override
    public int saltBytes() {
        return SALT;
    }

    @Override
    public void commit(Domain domain, Buffer values, Buffer salts, Buffer commitments) {
        try (Arena arena = toolkit.arena()) {
            unsalted.commit(domain, salted(values, salts, commitments, arena), commitments);
        }
    }

    @Override
    public boolean verify(Domain domain, Buffer values, Buffer salts, Buffer commitments) {
        try (Arena arena = toolkit.arena()) {
            return unsalted.verify(domain, salted(values, salts, commitments, arena), commitments);
        }
    }

    private Buffer salted(Buffer values, Buffer salts, Buffer commitments, Arena arena) {
        int count = commitments.size() / Hash.BYTES;
        int valueBytes = count == 0 ? 0 : values.size() / count;
        if (salts.size() != count * SALT || values.size() != count * valueBytes) {
            throw new IllegalArgumentException("values, salts and commitments differ in number");
        }
        Buffer openings = arena.take(count, SALT + valueBytes);
        if (valueBytes == Buffer.BLOCK) {
            // Labels, by the thousand.
            toolkit.putColumn(openings, 0, 2, salts);
            toolkit.putColumn(openings, 1, 2, values);
            return openings;
        }
        for (int i = 0, at = 0; i < count; i++, at += SALT + valueBytes) {
            openings.put(at, salts, i * SALT, SALT);
            openings.put(at + SALT, values, i * valueBytes, valueBytes);
        }
        return openings;
    }
}
