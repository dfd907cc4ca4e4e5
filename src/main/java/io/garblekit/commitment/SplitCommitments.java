package io.garblekit.commitment;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;

/**
 * Commitments with a zero-knowledge proof of difference (Lindell and Riva 2015, section 3). A value m is committed as
 * pairs [r, r ⊕ m]. To prove m ⊕ m′, the prover claims it together with every r ⊕ r′, and then opens, of each pair, the
 * half that the challenge names. A false claim survives with probability 2^-splits.
 *
 * <p>The verifier commits to the challenge first and opens it after all claims. One challenge must serve every proof
 * about a value, since both halves of a pair reveal it. That all pairs hold one value is not proved here: a
 * cut-and-choose does that.
 */
public final class SplitCommitments {
    /** The prover's secrets: the value, each r, and the salts of all first halves followed by those of all second. */
    public record Secret(Buffer value, Buffer randomHalves, Buffer salts) {}

    private final Toolkit toolkit;
    private final CommitmentScheme scheme;
    private final int splits;
    private final int valueBytes;

    /** Values are padded with random bits to whole blocks. */
    public SplitCommitments(Toolkit toolkit, int splits, int valueBits) {
        this.toolkit = toolkit;
        this.scheme = new HashCommitments(toolkit);
        this.splits = splits;
        this.valueBytes = (valueBits + 127) / 128 * Buffer.BLOCK;
    }

    public int splits() {
        return splits;
    }

    public int commitmentBytes() {
        return 2 * splits * scheme.commitmentBytes();
    }

    public int claimBytes() {
        return (1 + splits) * valueBytes;
    }

    public int openingBytes() {
        return splits * (valueBytes + scheme.saltBytes());
    }

    /** Returns a pseudorandom value and its splits. The value is the start of the stream. */
    public Secret draw(Prg prg, int stream, Arena arena) {
        Cursor random = prg.take(stream, claimBytes() + 2 * splits * scheme.saltBytes(), arena)
                .cursor();
        return new Secret(random.next(valueBytes), random.next(splits * valueBytes), random.rest());
    }

    public void commit(Domain domain, Secret secret, Buffer commitments) {
        try (Arena arena = toolkit.arena()) {
            for (int side = 0; side < 2; side++) {
                Buffer halves = halves(secret, side == 0 ? Bits.zeros(splits) : Bits.ones(splits), arena);
                scheme.commit(domain, halves, secret.salts().part(side, 2), commitments.part(side, 2));
            }
        }
    }

    /** Returns the difference of the values, followed by the differences of the random halves. */
    public Buffer claim(Secret first, Secret second, Arena arena) {
        Buffer claim = arena.take(claimBytes());
        Cursor fields = claim.cursor();
        toolkit.xor(fields.next(valueBytes).copyFrom(first.value()), second.value());
        toolkit.xor(fields.rest().copyFrom(first.randomHalves()), second.randomHalves());
        return claim;
    }

    /** Returns the halves that the challenge names, followed by their salts. */
    public Buffer open(Secret secret, Bits challenge, Arena arena) {
        Buffer opening = arena.take(openingBytes());
        Cursor fields = opening.cursor();
        fields.next(splits * valueBytes).copyFrom(halves(secret, challenge, arena));
        fields.rest().copyFrom(toolkit.select(secret.salts(), challenge, arena));
        return opening;
    }

    public boolean verifyOpening(Domain domain, Buffer commitments, Bits challenge, Buffer opening) {
        try (Arena arena = toolkit.arena()) {
            Cursor fields = opening.cursor();
            Buffer named = toolkit.select(commitments, challenge, arena);
            return scheme.verify(domain, fields.next(splits * valueBytes), fields.rest(), named);
        }
    }

    /** Returns whether two verified openings bear out the claim. */
    public boolean verifyClaim(Buffer claim, Bits challenge, Buffer firstOpening, Buffer secondOpening) {
        try (Arena arena = toolkit.arena()) {
            Cursor fields = claim.cursor();
            Buffer difference = fields.next(valueBytes);
            Buffer expected = toolkit.xorWhere(arena.copyOf(fields.rest()), difference, challenge);
            toolkit.xor(expected, firstOpening.slice(0, expected.size()));
            return toolkit.equal(expected, secondOpening.slice(0, expected.size()));
        }
    }

    private Buffer halves(Secret secret, Bits sides, Arena arena) {
        return toolkit.xorWhere(arena.copyOf(secret.randomHalves()), secret.value(), sides);
    }
}
