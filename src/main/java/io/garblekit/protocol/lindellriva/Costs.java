package io.garblekit.protocol.lindellriva;

import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Hash;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.buckets.BucketLimits;
import io.garblekit.protocol.buckets.CircuitKind;
import io.garblekit.protocol.buckets.CircuitSet;
import io.garblekit.protocol.buckets.ReceivedBundles;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.buckets.SentBundles;
import io.garblekit.protocol.buckets.StoredCopy;
import io.garblekit.protocol.common.OtBatches;
import io.garblekit.protocol.common.WorkingMemory;
import io.garblekit.protocol.spi.RecordStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongBiFunction;

/** The traffic, memory and risks of one batch, from the sizes of its messages and records. */
final class Costs {
    private final Layout layout;
    private final Security.Sizes sizes;
    private final long executions;
    private final int chain;

    Costs(Layout layout, Security.Sizes sizes) {
        this.layout = layout;
        this.sizes = sizes;
        this.executions = sizes.executions();
        this.chain = sizes.main().bucket() + sizes.recovery().bucket();
        BucketLimits.requireFeasible(layout.main(), sizes.main());
    }

    Plan plan(int threads) {
        Map<String, Long> parameters = new LinkedHashMap<>();
        parameters.put("circuits", (long) sizes.main().circuits());
        parameters.put("bucket", (long) sizes.main().bucket());
        parameters.put("recovery-circuits", (long) sizes.recovery().circuits());
        parameters.put("recovery-bucket", (long) sizes.recovery().bucket());
        parameters.put("splits", (long) layout.masks().splits());
        parameters.put("encoded-input-bits", (long) layout.main().inputs().encodedBits());

        Map<String, Double> risks = new LinkedHashMap<>();
        risks.put("per-execution", layout.security().log2Risk(sizes, Bound.EXECUTION));
        risks.put("per-batch", layout.security().log2Risk(sizes, Bound.BATCH));

        Map<String, Plan.Cost> phases = new LinkedHashMap<>();
        phases.put("offline", offline());
        phases.put("online", online());
        return new Plan(
                parameters,
                risks,
                List.of(),
                phases,
                List.of(peakBytes(LindellRiva.GARBLER, threads), peakBytes(LindellRiva.EVALUATOR, threads)),
                List.of(storageBytes(LindellRiva.GARBLER), storageBytes(LindellRiva.EVALUATOR)));
    }

    /** Returns the most that the records take, plus the threads' working memory. */
    long peakBytes(int role, int threads) {
        long transfers = Math.min(executions, layout.executionsPerExtension()) * layout.transfers() * Buffer.BLOCK;
        long perBucket = 2L * chain * layout.masks().openingBytes()
                + sum((shape, cut) ->
                        4L * cut.bucket() * (shape.inputs().encodedBits() * Buffer.BLOCK + shape.tokenBytes()));
        long working = WorkingMemory.inPool(transfers
                        + threads * sum((shape, cut) -> shape.workingBytes())
                        + Math.min(threads, executions) * perBucket)
                + WorkingMemory.underWay(bundleBytes());
        if (role == LindellRiva.GARBLER) {
            return working
                    + storageBytes(role)
                    + sum((shape, cut) -> (long) cut.circuits() * SentBundles.secretBytes(shape));
        }
        // Executions' records take over the bundles that they are made from.
        return working
                + sum((shape, cut) -> sent(shape, cut) * ReceivedBundles.footprint(shape))
                + claimBytes()
                + executions * EvaluatorRecord.headFootprint(layout, chain);
    }

    private Plan.Cost offline() {
        long seeds = sum((shape, cut) -> (long) cut.checked() * SeededCopy.SEED_BYTES);
        long openings = executions * chain * layout.masks().openingBytes();
        long labels = sum((shape, cut) -> 2L * cut.evaluated() * shape.inputs().encodedBits() * Buffer.BLOCK);
        int extensions = OtBatches.count(sizes.executions(), layout.transfers());
        long columns = OtBatches.bytes(executions * layout.transfers(), extensions);
        return new Plan.Cost(
                7 + 4 * extensions + (sum((shape, cut) -> cut.circuits() - sent(shape, cut)) > 0 ? 2 : 0),
                List.of(bundleBytes() + seeds + claimBytes() + openings + labels, columns));
    }

    private Plan.Cost online() {
        long circuits = sum((shape, cut) -> cut.bucket() * (shape.openingBytes() + 2L * shape.tokenBytes()));
        long fromGarbler = circuits + Bits.bytesFor(layout.main().inputs().garblerBits()) + Hash.BYTES + Buffer.BLOCK;
        long fromEvaluator = (long) Long.BYTES
                + Bits.bytesFor(layout.main().inputs().encoding().inputBits())
                + Buffer.BLOCK;
        return new Plan.Cost(4, List.of(executions * fromGarbler, executions * fromEvaluator));
    }

    private long storageBytes(int role) {
        if (role == LindellRiva.GARBLER) {
            return executions
                    * RecordStore.footprint(GarblerRecord.bytes(
                            layout, sizes.main().bucket(), sizes.recovery().bucket()));
        }
        return executions * EvaluatorRecord.headFootprint(layout, chain)
                + sum((shape, cut) -> cut.evaluated() * StoredCopy.footprint(shape));
    }

    private long bundleBytes() {
        return sum((shape, cut) -> sent(shape, cut) * shape.bundleBytes()
                + (CircuitSet.digestsPay(shape, cut) ? (long) cut.circuits() * Hash.BYTES : 0));
    }

    /** Returns how many bundles travel whole. */
    private static long sent(CircuitKind shape, CutSizes cut) {
        return CircuitSet.digestsPay(shape, cut) ? cut.evaluated() : cut.circuits();
    }

    private long claimBytes() {
        return executions * (chain - 1) * layout.masks().claimBytes();
    }

    private long sum(ToLongBiFunction<CircuitKind, CutSizes> bytes) {
        return bytes.applyAsLong(layout.main(), sizes.main()) + bytes.applyAsLong(layout.recovery(), sizes.recovery());
    }
}
