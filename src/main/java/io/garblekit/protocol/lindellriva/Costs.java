package io.garblekit.protocol.lindellriva;

import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Hash;
import io.garblekit.protocol.Plan;
import io.garblekit.security.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongBiFunction;

/** The traffic, memory and risks of one batch, from the sizes of its messages and records. */
final class Costs {
    private static final long MAX_MESSAGE_BYTES = 3L << 29;
    private static final double MAX_BATCH_BYTES = 1e15;

    private final Design design;
    private final Security.Sizes sizes;
    private final long executions;
    private final int chain;

    Costs(Design design, Security.Sizes sizes) {
        this.design = design;
        this.sizes = sizes;
        this.executions = sizes.executions();
        this.chain = sizes.main().bucket() + sizes.recovery().bucket();
        if (2L * sizes.main().bucket() * design.main().encodedBits() * Buffer.BLOCK > MAX_MESSAGE_BYTES) {
            throw new InvalidInputException("buckets of " + sizes.main().bucket()
                    + " are too large for an input this wide; choose a smaller bucket");
        }
        if ((double) sizes.main().circuits() * design.main().tableBytes() > MAX_BATCH_BYTES) {
            throw new InvalidInputException(
                    "this batch would take more than a petabyte; use a smaller circuit or fewer executions");
        }
    }

    Plan plan() {
        Map<String, Long> parameters = new LinkedHashMap<>();
        parameters.put("circuits", (long) sizes.main().circuits());
        parameters.put("bucket", (long) sizes.main().bucket());
        parameters.put("recovery-circuits", (long) sizes.recovery().circuits());
        parameters.put("recovery-bucket", (long) sizes.recovery().bucket());
        parameters.put("splits", (long) design.masks().splits());
        parameters.put("encoded-input-bits", (long) design.main().encodedBits());

        Map<String, Double> risks = new LinkedHashMap<>();
        risks.put("per-execution", design.security().log2Risk(sizes, Bound.EXECUTION));
        risks.put("per-batch", design.security().log2Risk(sizes, Bound.BATCH));

        Map<String, Plan.Cost> phases = new LinkedHashMap<>();
        phases.put("offline", offline());
        phases.put("online", online());
        return new Plan(
                parameters,
                risks,
                phases,
                List.of(peakBytes(LindellRiva.GARBLER), peakBytes(LindellRiva.EVALUATOR)),
                List.of(storageBytes(LindellRiva.GARBLER), storageBytes(LindellRiva.EVALUATOR)));
    }

    /** The most that the records take, plus one thread's working memory. */
    long peakBytes(int role) {
        long transfers = Math.min(executions, design.executionsPerExtension()) * design.transfers() * Buffer.BLOCK;
        long working = transfers
                + 2L * chain * design.masks().openingBytes()
                + sum((shape, cut) -> Kernel.LANES
                                * (3L * shape.headerBytes()
                                        + (long) shape.circuit().slots() * Buffer.BLOCK)
                        + 4L * cut.bucket() * (shape.encodedBits() * Buffer.BLOCK + shape.tokenBytes()));
        if (role == LindellRiva.GARBLER) {
            return working
                    + storageBytes(role)
                    + sum((shape, cut) -> (long) cut.circuits() * GarblerRecord.entryBytes(shape));
        }
        // Executions' records take over the pages of the bundles that they are made from.
        return working + bundleBytes() + claimBytes() + storageBytes(role) / executions;
    }

    private Plan.Cost offline() {
        long seeds = sum((shape, cut) -> (long) cut.checked() * SeededCopy.SEED_BYTES);
        long openings = executions * chain * design.masks().openingBytes();
        long labels = sum((shape, cut) -> 2L * cut.evaluated() * shape.encodedBits() * Buffer.BLOCK);
        int extensions = (sizes.executions() - 1) / design.executionsPerExtension() + 1;
        // Each extension adds a block of blinding rows, and the sums of its check.
        long columns = (executions * design.transfers() + extensions * 2L * 128) * Buffer.BLOCK;
        return new Plan.Cost(
                7 + 4 * extensions, List.of(bundleBytes() + seeds + claimBytes() + openings + labels, columns));
    }

    private Plan.Cost online() {
        long circuits = sum((shape, cut) ->
                (long) cut.bucket() * ((shape.onlineBits() + 1L) * Buffer.BLOCK + 2L * shape.tokenBytes()));
        long fromGarbler = circuits + Bits.bytesFor(design.main().garblerBits()) + Hash.BYTES + Buffer.BLOCK;
        long fromEvaluator =
                (long) Long.BYTES + Bits.bytesFor(design.main().encoding().inputBits()) + Buffer.BLOCK;
        return new Plan.Cost(4, List.of(executions * fromGarbler, executions * fromEvaluator));
    }

    private long storageBytes(int role) {
        int main = sizes.main().bucket();
        int recovery = sizes.recovery().bucket();
        return executions
                * (role == LindellRiva.GARBLER
                        ? GarblerRecord.bytes(design, main, recovery)
                        : EvaluatorRecord.bytes(design, main, recovery));
    }

    private long bundleBytes() {
        return sum((shape, cut) -> cut.circuits() * (shape.headerBytes() + shape.tableBytes()));
    }

    private long claimBytes() {
        return executions * (chain - 1) * design.masks().claimBytes();
    }

    private long sum(ToLongBiFunction<Shape, CutSizes> bytes) {
        return bytes.applyAsLong(design.main(), sizes.main()) + bytes.applyAsLong(design.recovery(), sizes.recovery());
    }
}
