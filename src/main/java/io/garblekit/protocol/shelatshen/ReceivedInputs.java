package io.garblekit.protocol.shelatshen;

import io.garblekit.commitment.PairCommitments;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.MatrixHash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The evaluator's side of steps 3, 4, 7 and 8, and their checks in steps 10 and 12.
 *
 * <p>The pace at which each substream is read must not tell the cut. So every circuit is opened as though it were evaluated,
 * a checked one to garbage, and the verdicts count only when all have arrived.
 */
final class ReceivedInputs {
    private final Execution execution;
    private final Layout layout;
    private final Toolkit toolkit;
    private final Buffer commitments;
    private final Buffer secrets;
    private final Buffer permutationHashes;
    private final Buffer inputHashes;
    private final List<Buffer> labels;

    // Holds all ones for each circuit whose Γ has opened.
    private final long[] gammaOpened;
    private final long[] thetaOpened;
    private final long[] omegaOpened;

    ReceivedInputs(Execution execution, Arena arena) {
        this.execution = execution;
        this.layout = execution.layout();
        this.toolkit = execution.toolkit();
        int circuits = layout.circuits();
        this.commitments = arena.take(circuits, Copy.COMMITMENT_BYTES);
        this.secrets = arena.blocks(circuits);
        this.permutationHashes = arena.blocks(circuits);
        this.inputHashes = arena.blocks(circuits);
        this.labels = Stream.generate(() -> arena.blocks(layout.garblerBits() + layout.evaluatorBits()))
                .limit(circuits)
                .toList();
        this.gammaOpened = new long[circuits];
        this.thetaOpened = new long[circuits];
        this.omegaOpened = new long[circuits];
    }

    /** Returns, for each circuit, its seed if it is checked, and its evaluation key if not. */
    Buffer secrets() {
        return secrets;
    }

    /** Returns a checked circuit's keys, or an evaluated one's active labels. It derives both, and a mask picks. */
    GarblingKeys keysOf(int circuit, EvaluationSet cut, Arena arena) {
        WireLabels wires = new Copy(execution, circuit)
                .keys(secrets.item(circuit, Buffer.BLOCK), arena)
                .inputs();
        long evaluated = -cut.members().get(circuit);
        wires.zeros().putIfSet(evaluated, 0, labels.get(circuit));
        wires.delta().putIfSet(evaluated, 0, arena.blocks(1));
        return new GarblingKeys(commitmentsOf(circuit).next(Buffer.BLOCK), wires);
    }

    /** Steps 3 and 4. */
    void receiveCommitments() {
        execution.forEachCircuit(
                execution.allCircuits(),
                (circuit, channel, arena) ->
                        channel.receive(Steps.INPUT_COMMITMENTS, commitments.item(circuit, Copy.COMMITMENT_BYTES)));
    }

    /** Steps 7 and 8. */
    void receiveLabels(ReceiverBatch transfers, MatrixHash hash, Arena outer) {
        secrets.copyFrom(transfers.receive(execution.channel(), layout.evaluatorBits(), layout.circuits(), 1, outer));
        Buffer transferKeys = transfers.random(0, layout.evaluatorBits(), outer);
        Bits encoded = transfers.choices(0, layout.evaluatorBits());
        execution.forEachCircuit(execution.allCircuits(), (circuit, channel, arena) -> {
            Copy copy = new Copy(execution, circuit);
            Cursor committed = commitmentsOf(circuit);
            committed.next(Buffer.BLOCK);
            Buffer theta = committed.next(Hash.BYTES);
            Buffer omega = committed.next(Hash.BYTES);
            Buffer permutationHash =
                    channel.receive(Steps.PERMUTATION_HASH, permutationHashes.item(circuit, Buffer.BLOCK));

            Buffer message = channel.receive(Steps.GARBLERS_INPUT, arena.take(layout.garblersInputBytes()));
            Cursor fields = copy.applyEvaluationKey(secrets.item(circuit, Buffer.BLOCK), message, arena)
                    .cursor();
            Buffer salt = fields.next(Buffer.BLOCK);
            Buffer theirs = fields.rest();
            Buffer theirLabels = PairCommitments.blocksOf(theirs);
            Bits colours = WireLabels.coloursOf(theirLabels);
            gammaOpened[circuit] = committed.rest().equalityMask(0, copy.gamma(theirLabels, salt, arena));
            thetaOpened[circuit] = copy.theta().verify(theirs, colours, theta);
            inputHashes.item(circuit, Buffer.BLOCK).copyFrom(toolkit.xor(hash.apply(colours, arena), permutationHash));

            Buffer both = channel.receive(Steps.EVALUATORS_INPUT, arena.take(layout.evaluatorsInputBytes()));
            Buffer own = copy.applyTransferKeys(transferKeys, choose(both, encoded), arena);
            omegaOpened[circuit] = copy.omega().verify(own, encoded, omega);

            Cursor kept = labels.get(circuit).cursor();
            kept.next(theirLabels.size()).copyFrom(theirLabels);
            kept.rest().copyFrom(PairCommitments.blocksOf(own));
        });
    }

    /** Step 10, for what concerns the inputs. */
    void check(EvaluationSet cut, MatrixHash hash) {
        CheatingException.unless(
                allSet(omegaOpened, execution.allCircuits()), "a label of the evaluator's input does not open Ω");
        CheatingException.unless(
                allSet(gammaOpened, cut.evaluated()), "the garbler's labels are not those that it committed to in Γ");
        CheatingException.unless(
                allSet(thetaOpened, cut.evaluated()), "a label of the garbler's input does not open Θ");
        execution.forEachCircuit(cut.checked(), (circuit, unused, arena) -> {
            Copy copy = new Copy(execution, circuit);
            GarblingKeys keys = copy.keys(secrets.item(circuit, Buffer.BLOCK), arena);
            CheatingException.unless(
                    copy.seededCommitments(keys, arena)
                            .contentEquals(commitmentsOf(circuit).next(Copy.SEEDED_BYTES)),
                    "a checked circuit's commitments do not follow from its seed");
            CheatingException.unless(
                    hash.apply(copy.permutation(keys), arena)
                            .contentEquals(permutationHashes.item(circuit, Buffer.BLOCK)),
                    "a checked circuit's hash of its permutation bits is false");
        });
    }

    /** Step 12 (Figure 2): H·x̄ = h_π ⊕ H·(x̄ ⊕ π) must be the same in all evaluated circuits. */
    void checkConsistency(EvaluationSet cut) {
        Buffer first = inputHashes.item(cut.evaluated().get(0), Buffer.BLOCK);
        long same = -1;
        for (int circuit : cut.evaluated()) {
            same &= inputHashes.equalityMask(circuit * Buffer.BLOCK, first);
        }
        CheatingException.unless(same != 0, "the garbler's input differs between circuits");
    }

    private Cursor commitmentsOf(int circuit) {
        return commitments.item(circuit, Copy.COMMITMENT_BYTES).cursor();
    }

    /** Turns the opening for all zeros into that for these bits, and returns it. */
    private Buffer choose(Buffer both, Bits bits) {
        Buffer chosen = both.part(0, 2);
        Buffer difference = toolkit.xor(both.part(1, 2), chosen);
        toolkit.xorWhere(PairCommitments.blocksOf(chosen), PairCommitments.blocksOf(difference), bits);
        toolkit.xorWhere(PairCommitments.partnersOf(chosen), PairCommitments.partnersOf(difference), bits);
        return chosen;
    }

    private static boolean allSet(long[] masks, List<Integer> circuits) {
        return circuits.stream().mapToLong(circuit -> masks[circuit]).reduce(-1, (a, b) -> a & b) != 0;
    }
}
