package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The evaluator's ciphertexts and hash of the secret D, which unlocks the recovery circuit. Output wire v's token of 0 encrypts R_v
 * in every circuit, and its token of 1 encrypts R_v ⊕ D, so two circuits that disagree reveal D. The garbler uses the static methods.
 */
record RecoveryCiphertexts(Toolkit toolkit, Bucket bucket, List<Buffer> ciphertexts, Buffer hash) {

    /** The evaluator's d. {@code found} is all ones if it is D, and zero if it is random. */
    record Guess(Bits value, long found) {
        @Override
        public String toString() {
            return "Guess";
        }
    }

    /** Returns every R_v, followed by every R_v ⊕ D. */
    static Buffer share(Toolkit toolkit, Buffer secret, int wires, Arena arena) {
        return toolkit.pairOf(toolkit.randomBytes(wires * Buffer.BLOCK, arena), secret, arena);
    }

    static Buffer hash(Toolkit toolkit, Bucket bucket, Buffer secret, Arena arena) {
        Buffer hash = arena.take(Hash.BYTES);
        toolkit.hash().digestAlike(bucket.secretDomain(), secret, hash);
        return hash;
    }

    static RecoveryCiphertexts receive(Toolkit toolkit, Bucket bucket, Channel stream, Arena arena) {
        List<Buffer> ciphertexts = bucket.main().stream()
                .map(copy -> stream.receive(
                        Steps.CIPHERTEXTS, arena.take(copy.shape().tokenBytes())))
                .toList();
        return new RecoveryCiphertexts(
                toolkit, bucket, ciphertexts, stream.receive(Steps.SECRET_HASH, arena.take(Hash.BYTES)));
    }

    /**
     * Tries every wire of every pair of circuits, since a disagreement may be garbage. The work is the same whatever the
     * circuits gave. Wires that agree give zero, and a zero D is refused when it is opened.
     */
    Guess search(List<Bits> outputs, List<Buffer> tokens) {
        try (Arena arena = toolkit.arena()) {
            List<Buffer> shares = IntStream.range(0, outputs.size())
                    .mapToObj(
                            i -> toolkit.xor(toolkit.select(ciphertexts.get(i), outputs.get(i), arena), tokens.get(i)))
                    .toList();
            int wires = outputs.get(0).length();
            Domain domain = bucket.secretDomain();
            Buffer candidates = arena.blocks(wires);
            Buffer hashes = arena.take(wires, Hash.BYTES);
            Buffer guess = arena.blocks(1).randomize(toolkit.random());
            long found = 0;
            for (int a = 0; a < shares.size(); a++) {
                for (int b = 0; b < a; b++) {
                    toolkit.hash()
                            .digestAlike(
                                    domain, toolkit.xor(candidates.copyFrom(shares.get(a)), shares.get(b)), hashes);
                    found |= keepMatches(candidates, hashes, outputs.get(a).xor(outputs.get(b)), guess);
                }
            }
            return new Guess(Bits.read(guess, Layout.SECRET_BITS), found);
        }
    }

    private long keepMatches(Buffer candidates, Buffer hashes, Bits disagree, Buffer guess) {
        toolkit.xorWhere(hashes, hash, Bits.ones(disagree.length()));
        long low = guess.getLong(0);
        long high = guess.getLong(Long.BYTES);
        long found = 0;
        for (int wire = 0; wire < disagree.length(); wire++) {
            long difference = 0;
            for (int at = 0; at < Hash.BYTES; at += Long.BYTES) {
                difference |= hashes.getLong(wire * Hash.BYTES + at);
            }
            long match = ~((difference | -difference) >> 63) & -disagree.get(wire);
            low ^= match & (low ^ candidates.getLong(wire * Buffer.BLOCK));
            high ^= match & (high ^ candidates.getLong(wire * Buffer.BLOCK + Long.BYTES));
            found |= match;
        }
        guess.putLong(0, low);
        guess.putLong(Long.BYTES, high);
        return found;
    }

    /** Compares the opened D and tokens with the hash and with all ciphertexts. It ignores what evaluation gave. */
    void verify(Buffer secret, List<Buffer> openedTokens) {
        try (Arena arena = toolkit.arena()) {
            CheatingException.unless(!secret.contentEquals(arena.blocks(1)), "the garbler's D is zero");
            CheatingException.unless(
                    hash(toolkit, bucket, secret, arena).contentEquals(hash),
                    "the garbler's D does not match its hash");
            Buffer first = toolkit.xor(arena.copyOf(ciphertexts.get(0)), openedTokens.get(0));
            Buffer expected = toolkit.pairOf(first.part(0, 2), secret, arena);
            Buffer shares = arena.take(expected.size());
            for (int i = 0; i < ciphertexts.size(); i++) {
                CheatingException.unless(
                        toolkit.equal(toolkit.xor(shares.copyFrom(ciphertexts.get(i)), openedTokens.get(i)), expected),
                        "the output tokens do not encrypt shares of D");
            }
        }
    }
}
