package io.garblekit.protocol.dualex;

import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Extensions;
import io.garblekit.protocol.Limits;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.WorkingMemory;
import io.garblekit.protocol.buckets.BucketLimits;
import io.garblekit.protocol.buckets.ReceivedBundles;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.buckets.SentBundles;
import io.garblekit.protocol.buckets.Shape;
import io.garblekit.protocol.buckets.StoredCopy;
import io.garblekit.psi.PsiSizes;
import io.garblekit.psi.TwoPhasePsi;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** The traffic and memory of one batch, from the sizes of its messages and records. */
final class Costs {
    /** Committing to the cuts, the circuits, opening the cuts, the seeds, the checks, and acceptance. */
    private static final int FIXED_OFFLINE_ROUNDS = 6;

    private final Design design;
    private final CutSizes sizes;
    private final long executions;
    private final int bucket;
    private final PsiSizes psiSizes;
    private final TwoPhasePsi.Bytes psi;

    Costs(Design design, CutSizes sizes) {
        this.design = design;
        this.sizes = sizes;
        this.executions = sizes.executions();
        this.bucket = sizes.bucket();
        this.psiSizes = design.security().reconciliation(bucket);
        this.psi = design.psiBytes(bucket);
        design.shapes().forEach(shape -> BucketLimits.requireFeasible(shape, sizes));
        BucketLimits.requireOneBuffer(ExecutionRecord.fieldBytes(design, bucket), bucket, "an output");
    }

    Plan plan(int threads) {
        Map<String, Long> parameters = new LinkedHashMap<>();
        parameters.put("circuits", (long) sizes.circuits());
        parameters.put("bucket", (long) bucket);
        parameters.put("leak-security", (long) design.security().leakBits());
        parameters.put("encoded-input-bits", (long) design.mostTransfers());
        parameters.put("psi-item-bits", (long) psiSizes.itemBits());

        int offlineRounds =
                FIXED_OFFLINE_ROUNDS + circuitExtensions() * OtPair.FLIGHTS + psiExtensions() * (OtPair.FLIGHTS + 2);
        Map<String, Plan.Cost> phases = new LinkedHashMap<>();
        phases.put("offline", new Plan.Cost(offlineRounds, byRole(this::offlineBytes)));
        phases.put("online", new Plan.Cost(design.psi().isAsynchronous() ? 5 : 6, byRole(this::onlineBytes)));
        return new Plan(
                parameters,
                design.security().risks(sizes),
                design.security().inWords(sizes),
                phases,
                byRole(role -> peakBytes(role, threads)),
                byRole(this::storageBytes));
    }

    /** The most that the records take, plus the working memory of the threads in each direction. */
    long peakBytes(int role, int threads) {
        Shape own = design.garbledBy(role);
        Shape peers = design.garbledBy(1 - role);
        long strings = (transfers(role) + 2L * transfers(1 - role)) * Buffer.BLOCK;
        long uncut = sizes.circuits() * (ReceivedBundles.footprint(peers) + SentBundles.secretBytes(own) + strings);
        // Executions' records take over the tables and the pages of the headers.
        long records = executions * ExecutionRecord.footprint(design, bucket);
        // An execution under way holds its fields, and the PSIs their own copy.
        long online = 2 * Math.min(executions, Limits.ONLINE_AT_ONCE) * ExecutionRecord.fieldBytes(design, bucket);
        long matrices = matrixBytes(sizes.circuits(), design.mostTransfers())
                + matrixBytes(sizes.executions(), psiSizes.transfers());
        long working = threads * (own.workingBytes() + peers.workingBytes())
                + Math.min(threads, executions) * 3 * (deliveryBytes(0) + deliveryBytes(1));
        long underWay = WorkingMemory.underWay(offlineBytes(0) + offlineBytes(1));
        return uncut + records + matrices + online + underWay + WorkingMemory.inPool(working);
    }

    long differenceBytes(int role) {
        return (bucket - 1L) * Bits.bytesFor(transfers(role));
    }

    /** What a role sends to fill one bucket. */
    long deliveryBytes(int role) {
        Shape own = design.garbledBy(role);
        long labels = bucket * (2L * own.inputs().encodedBits() + own.inputs().randomBits()) * Buffer.BLOCK;
        return labels + Translations.bytes(own.outputBits(), bucket) + psi.preparation();
    }

    private long offlineBytes(int role) {
        long transfers = (long) sizes.circuits() * transfers(role) + executions * psiSizes.transfers();
        return sizes.circuits() * design.garbledBy(role).bundleBytes()
                + Extensions.bytes(transfers, circuitExtensions() + psiExtensions())
                + (long) sizes.checked() * (SeededCopy.SEED_BYTES + Buffer.BLOCK)
                + executions * (differenceBytes(role) + deliveryBytes(role));
    }

    private long onlineBytes(int role) {
        Shape own = design.garbledBy(role);
        long inputs = Long.BYTES + Bits.bytesFor(own.inputs().garblerBits()) + bucket * own.openingBytes();
        return executions * (inputs + Buffer.BLOCK + psiSizes.setBytes() + psi.commitment() + psi.opening());
    }

    private long storageBytes(int role) {
        return executions
                * (ExecutionRecord.footprint(design, bucket)
                        + bucket * StoredCopy.footprint(design.garbledBy(1 - role)));
    }

    /** The OT extension in both directions. */
    private static long matrixBytes(int things, int transfersEach) {
        return 2L * Math.min(things, Extensions.perExtension(transfersEach)) * transfersEach * Buffer.BLOCK;
    }

    private int transfers(int role) {
        return design.orderOf(role).transfers();
    }

    private int circuitExtensions() {
        return Extensions.count(sizes.circuits(), design.mostTransfers());
    }

    private int psiExtensions() {
        return Extensions.count(sizes.executions(), psiSizes.transfers());
    }

    private static List<Long> byRole(IntToLongFunction bytes) {
        return List.of(bytes.applyAsLong(0), bytes.applyAsLong(1));
    }
}
