package io.garblekit.protocol.dualex;

import io.garblekit.commitment.KeyCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.BucketEvaluator;
import io.garblekit.protocol.buckets.SentBundles;
import io.garblekit.security.CheatingException;
import java.util.List;

/**
 * What leads from each circuit's output tokens d to the labels O that its whole bucket shares (section 4.3): H(O), and for
 * each circuit T = O ⊕ d. The labels are independent of each other, and come from a seed (section 8.2).
 */
final class Translations {
    private final Toolkit toolkit;
    private final Bucket bucket;
    private final int garbler;
    private final Domain hashDomain;
    private final Buffer hashPair;
    private final Buffer tables;

    /** Makes a view of a message of {@link #bytes} bytes. */
    Translations(Toolkit toolkit, Bucket bucket, int garbler, Buffer message) {
        this.toolkit = toolkit;
        this.bucket = bucket;
        this.garbler = garbler;
        this.hashDomain = bucket.labelDomain(garbler).child("hashes");
        Cursor fields = message.cursor();
        this.hashPair = fields.next(2 * bucket.outputBits() * KeyCommitments.BYTES);
        this.tables = fields.rest();
    }

    static long bytes(int outputBits, int bucket) {
        return 2L * outputBits * (KeyCommitments.BYTES + (long) bucket * Buffer.BLOCK);
    }

    /** Returns every wire's label of 0, then every wire's label of 1. */
    static Buffer labelPair(Toolkit toolkit, Bucket bucket, int garbler, Buffer seed, Arena arena) {
        return toolkit.prg(bucket.labelDomain(garbler), seed, arena)
                .take(0, 2 * bucket.outputBits() * Buffer.BLOCK, arena);
    }

    /** The garbler fills in the message. */
    void write(Buffer seed, SentBundles bundles) {
        try (Arena arena = toolkit.arena()) {
            Buffer labels = labelPair(toolkit, bucket, garbler, seed, arena);
            hash(labels, hashPair);
            for (int j = 0; j < bucket.size(); j++) {
                toolkit.xor(table(j).copyFrom(bundles.tokens(bucket.own().get(j), arena)), labels);
            }
        }
    }

    /** Returns the bucket's labels for what circuit j gave; garbage if the circuit or its table is bad. */
    Buffer translate(int j, BucketEvaluator.Result result, Arena arena) {
        return toolkit.xor(toolkit.select(table(j), result.output(), arena), result.tokens());
    }

    /** Returns all ones if these are the bucket's labels for this output, and otherwise zero. */
    long validityMask(Buffer labels, Bits output, Arena arena) {
        Buffer hashes = arena.take(hashPair.size() / 2);
        new KeyCommitments(toolkit).commit(hashDomain, labels, hashes);
        return toolkit.equalityMask(hashes, toolkit.select(hashPair, output, arena));
    }

    /** Checks both values of every wire against the opened seed. An abort must not depend on the output, so it ignores that. */
    void verify(Buffer seed, List<Buffer> tokenCommitments) {
        try (Arena arena = toolkit.arena()) {
            Buffer labels = labelPair(toolkit, bucket, garbler, seed, arena);
            CheatingException.unless(
                    toolkit.equal(hash(labels, arena.take(hashPair.size())), hashPair),
                    "the bucket's output labels do not match their hashes");
            Buffer tokens = arena.take(labels.size());
            for (int j = 0; j < bucket.size(); j++) {
                toolkit.xor(tokens.copyFrom(table(j)), labels);
                CheatingException.unless(
                        new KeyCommitments(toolkit)
                                .verify(bucket.peers().get(j).tokenCommitmentDomain(), tokens, tokenCommitments.get(j)),
                        "an output translation does not lead from the committed tokens to the bucket's labels");
            }
        }
    }

    private Buffer hash(Buffer labelPair, Buffer hashes) {
        for (int value = 0; value < 2; value++) {
            new KeyCommitments(toolkit).commit(hashDomain, labelPair.part(value, 2), hashes.part(value, 2));
        }
        return hashes;
    }

    private Buffer table(int j) {
        return tables.part(j, bucket.size());
    }
}
