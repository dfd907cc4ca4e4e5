package io.garblekit.protocol.shelatshen;

import io.garblekit.commitment.PairCommitments;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.OutputTokens;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.RunningHash;
import io.garblekit.primitive.Toolkit;

/**
 * Circuit j of an execution: what follows from its seed ρ, and its commitments. Its circuit OT gives the evaluator either
 * ρ, to check it, or an evaluation key, which has nothing to do with ρ.
 */
final class Copy {
    /** The public key of the gate hash, Θ and Ω. */
    static final int SEEDED_BYTES = Buffer.BLOCK + 2 * Hash.BYTES;

    /** A copy's commitments are the seeded ones, and Γ. */
    static final int COMMITMENT_BYTES = SEEDED_BYTES + Hash.BYTES;

    private static final int CIPHER_STREAM = 0;
    private static final int TAG_STREAM = 1;

    private final Execution execution;
    private final Layout layout;
    private final Toolkit toolkit;
    private final Domain domain;

    Copy(Execution execution, int number) {
        this.execution = execution;
        this.layout = execution.layout();
        this.toolkit = execution.toolkit();
        this.domain = execution.domain().child("circuit", number);
    }

    /** Step 2. The colour of a wire's label of 0 is its permutation bit π. */
    GarblingKeys keys(Buffer seed, Arena arena) {
        Prg prg = toolkit.prg(domain.child("seed"), seed, arena);
        return execution.garbling().keys(prg, layout.garblerBits() + layout.evaluatorBits(), arena);
    }

    WireLabels garblersWires(GarblingKeys keys) {
        return keys.inputs().slice(0, layout.garblerBits());
    }

    Bits permutation(GarblingKeys keys) {
        return WireLabels.coloursOf(garblersWires(keys).zeros());
    }

    /** Returns θ: the garbler's labels, ordered by colour so that a position says nothing. */
    PairCommitments theta() {
        return new PairCommitments(toolkit, domain.child("Θ"));
    }

    Buffer garblersPairs(GarblingKeys keys, Arena arena) {
        return execution.garbling().encodeBoth(garblersWires(keys), permutation(keys), arena);
    }

    /** Returns ω: the evaluator's labels, ordered by value. */
    PairCommitments omega() {
        return new PairCommitments(toolkit, domain.child("Ω"));
    }

    Buffer evaluatorsPairs(GarblingKeys keys, Arena arena) {
        WireLabels wires = keys.inputs().slice(layout.garblerBits(), layout.evaluatorBits());
        return toolkit.pairOf(wires.zeros(), wires.delta(), arena);
    }

    /** Returns what step 3 fixes, and a checker regenerates. A false hash key would spoil a circuit as false tables do. */
    Buffer seededCommitments(GarblingKeys keys, Arena arena) {
        Buffer commitments = arena.take(SEEDED_BYTES);
        Cursor fields = commitments.cursor();
        fields.next(Buffer.BLOCK).copyFrom(keys.hashKey());
        fields.next(Hash.BYTES).copyFrom(theta().commit(garblersPairs(keys, arena), arena));
        fields.rest().copyFrom(omega().commit(evaluatorsPairs(keys, arena), arena));
        return commitments;
    }

    /** Returns Γ, which commits to the labels of the garbler's actual input, under a salt that does not follow from the seed. */
    Buffer gamma(Buffer labels, Buffer salt, Arena arena) {
        return new RunningHash(toolkit.hash(), domain.child("Γ"), arena)
                .add(salt)
                .add(labels)
                .digest();
    }

    /** Returns φ: the tokens of c, ordered by value. */
    PairCommitments phi() {
        return new PairCommitments(toolkit, domain.child("Φ"));
    }

    Buffer tokenPairs(WireLabels outputs, Arena arena) {
        return OutputTokens.both(toolkit, domain.child("token"), outputs.slice(0, layout.paddedBits()), arena);
    }

    Buffer tokens(Buffer outputLabels, Bits padded, Arena arena) {
        Buffer labels = outputLabels.slice(0, padded.length() * Buffer.BLOCK);
        return OutputTokens.of(toolkit, domain.child("token"), labels, padded, arena);
    }

    /** Returns φ, and then the bits that decode the outputs. */
    Buffer decoding(WireLabels outputs, Arena arena) {
        Buffer message = arena.take(decodingBytes(layout));
        Cursor fields = message.cursor();
        fields.next(Hash.BYTES).copyFrom(phi().commit(tokenPairs(outputs, arena), arena));
        execution.garbling().decoding(outputs).writeTo(fields.rest());
        return message;
    }

    static int decodingBytes(Layout layout) {
        return Hash.BYTES + Bits.bytesFor(layout.circuit().outputBits());
    }

    /** Encrypts or decrypts the nonce of the output proof, under all of this circuit's tokens for c. */
    Buffer applyToNonce(Buffer tokens, Buffer nonce, Arena arena) {
        Buffer key = new RunningHash(toolkit.hash(), domain.child("nonce key"), arena)
                .add(tokens)
                .digest();
        return toolkit.xor(nonce, key.slice(0, Buffer.BLOCK));
    }

    /** Encrypts or decrypts what only this circuit's evaluator may see. */
    Buffer applyEvaluationKey(Buffer key, Buffer message, Arena arena) {
        toolkit.prg(domain.child("evaluation key"), key, arena).xorInto(CIPHER_STREAM, 0, message);
        return message;
    }

    /** Returns what only this circuit's evaluator can show. */
    Buffer tag(Buffer key, Arena arena) {
        return toolkit.prg(domain.child("evaluation key"), key, arena).take(TAG_STREAM, Buffer.BLOCK, arena);
    }

    /**
     * Encrypts or decrypts an opening of Ω, each wire under its own OT's key. All circuits share those keys, and a checked one
     * shows both its pads, so they come from SHA-256: under one AES key, each guess would test every wire at once.
     */
    Buffer applyTransferKeys(Buffer keys, Buffer opening, Arena arena) {
        Buffer digests = arena.take(keys.size() / Buffer.BLOCK, Hash.BYTES);
        toolkit.hash().digestEach(domain.child("commitment pad"), keys, digests);
        toolkit.xor(PairCommitments.partnersOf(opening), digests);
        toolkit.hash().digestEach(domain.child("label pad"), keys, digests);
        Buffer pads = arena.take(keys.size());
        toolkit.getColumn(digests, 0, 2, pads);
        toolkit.xor(PairCommitments.blocksOf(opening), pads);
        return opening;
    }

    RunningHash tableHash(Arena arena) {
        return new RunningHash(toolkit.hash(), domain.child("tables"), arena);
    }
}
