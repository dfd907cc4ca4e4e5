package io.garblekit.protocol.shelatshen;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.PairCommitments;
import io.garblekit.commitment.ReceivedCommitment;
import io.garblekit.commitment.SentCommitment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Step 14 (Figure 1): the evaluator proves that some evaluated circuit gave c, without showing which. It opens tokens and not
 * labels, since the opening comes before the claim is verified, and both labels of a wire would give away Δ.
 */
record OutputProof(Execution execution, CircuitCopies<?> copies, EvaluationSet cut) {
    /** Runs the garbler's side, and returns c. */
    Bits verify() {
        Toolkit toolkit = execution.toolkit();
        Channel channel = execution.channel();
        int bits = execution.layout().paddedBits();
        List<Integer> circuits = cut.evaluated();
        try (Arena outer = toolkit.arena()) {
            Bits claimed = Bits.read(channel.receive(Steps.PADDED_OUTPUT, outer.take(Bits.bytesFor(bits))), bits);
            Buffer nonce = outer.blocks(1).randomize(toolkit.random());
            Buffer ciphertexts = outer.blocks(circuits.size());
            execution.forEachCircuit(circuits, (circuit, unused, arena) -> {
                Buffer tokens = toolkit.select(tokenPairs(circuit, arena), claimed, arena);
                Buffer ciphertext = ciphertexts
                        .item(circuits.indexOf(circuit), Buffer.BLOCK)
                        .copyFrom(nonce);
                new Copy(execution, circuit).applyToNonce(tokens, ciphertext, arena);
            });
            channel.send(Steps.NONCES, ciphertexts);

            ReceivedCommitment answer =
                    ReceivedCommitment.receive(channel, toolkit, execution.domain(), Steps.NONCE, outer);
            execution.forEachCircuit(
                    circuits,
                    (circuit, substream, arena) -> substream.send(
                            Steps.TOKENS,
                            new Copy(execution, circuit).phi().open(tokenPairs(circuit, arena), claimed, arena)));
            CheatingException.unless(
                    answer.open(channel, Buffer.BLOCK, outer).contentEquals(nonce),
                    "the evaluator could not prove the garbler's output");
            return claimed;
        }
    }

    /** Runs the evaluator's side. The garbler can read c at once. */
    void prove(Bits output, IntFunction<Buffer> phiOf) {
        Bits padded = output.slice(0, execution.layout().paddedBits());
        Channel channel = execution.channel();
        try (Arena arena = execution.toolkit().arena()) {
            channel.send(Steps.PADDED_OUTPUT, arena.copyOf(padded));
            Buffer ciphertexts =
                    channel.receive(Steps.NONCES, arena.blocks(cut.evaluated().size()));
            Buffer nonce = arena.copyOf(majorityNonce(padded, arena.copyOf(ciphertexts)));
            SentCommitment answer =
                    SentCommitment.send(channel, execution.toolkit(), execution.domain(), Steps.NONCE, nonce, arena);
            checkCiphertexts(padded, ciphertexts, phiOf);
            answer.open(channel);
        }
    }

    /** One circuit alone might have the right bits on garbage labels, for some inputs only. The good ones outvote it. */
    private Bits majorityNonce(Bits padded, Buffer ciphertexts) {
        List<Integer> circuits = cut.evaluated();
        execution.forEachCircuit(circuits, (circuit, unused, arena) -> {
            Copy copy = new Copy(execution, circuit);
            Buffer tokens = copy.tokens(copies.outputs(circuit, arena).zeros(), padded, arena);
            copy.applyToNonce(tokens, ciphertexts.item(circuits.indexOf(circuit), Buffer.BLOCK), arena);
        });
        return Bits.majority(IntStream.range(0, circuits.size())
                .mapToObj(i -> Bits.read(ciphertexts.item(i, Buffer.BLOCK), Byte.SIZE * Buffer.BLOCK))
                .toList());
    }

    /** Uses only what the garbler opens, and nothing that evaluation gave. It decrypts the ciphertexts in place. */
    private void checkCiphertexts(Bits padded, Buffer ciphertexts, IntFunction<Buffer> phiOf) {
        List<Integer> circuits = cut.evaluated();
        execution.forEachCircuit(circuits, (circuit, substream, arena) -> {
            Copy copy = new Copy(execution, circuit);
            Buffer opening =
                    substream.receive(Steps.TOKENS, arena.take(padded.length(), PairCommitments.OPENING_BYTES));
            CheatingException.unless(
                    copy.phi().verify(opening, padded, phiOf.apply(circuit)) != 0, "an output token does not open Φ");
            Buffer ciphertext = ciphertexts.item(circuits.indexOf(circuit), Buffer.BLOCK);
            copy.applyToNonce(PairCommitments.blocksOf(opening), ciphertext, arena);
        });
        int allButOne = ciphertexts.size() - Buffer.BLOCK;
        CheatingException.unless(
                ciphertexts.slice(0, allButOne).contentEquals(ciphertexts.slice(Buffer.BLOCK, allButOne)),
                "the garbler encrypted different nonces under different circuits");
    }

    private Buffer tokenPairs(int circuit, Arena arena) {
        return new Copy(execution, circuit).tokenPairs(copies.outputs(circuit, arena), arena);
    }
}
