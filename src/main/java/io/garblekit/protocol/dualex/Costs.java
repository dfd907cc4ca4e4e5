package io.garblekit.protocol.dualex;

import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.buckets.BucketLimits;
import io.garblekit.protocol.buckets.CircuitKind;
import io.garblekit.protocol.buckets.ReceivedBundles;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.buckets.SentBundles;
import io.garblekit.protocol.buckets.StoredCopy;
import io.garblekit.protocol.common.Limits;
import io.garblekit.protocol.common.OtBatches;
import io.garblekit.protocol.common.WorkingMemory;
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

    private final Layout layout;
    private final CutSizes sizes;
    private final long executions;
    private final int bucket;
    private final PsiSizes psiSizes;
    private final TwoPhasePsi.Bytes psi;

    Costs(Layout layout, CutSizes sizes) {
        this.layout = layout;
        this.sizes = sizes;
        this.executions = sizes.executions();
        this.bucket = sizes.bucket();
        this.psiSizes = layout.security().reconciliation(bucket);
        this.psi = layout.psiBytes(bucket);
        layout.shapes().forEach(shape -> BucketLimits.requireFeasible(shape, sizes));
        BucketLimits.requireOneBuffer(ExecutionRecord.fieldBytes(layout, bucket), bucket, "an output");
    }

    Plan plan(int threads) {
        Map<String, Long> parameters = new LinkedHashMap<>();
        parameters.put("circuits", (long) sizes.circuits());
        parameters.put("bucket", (long) bucket);
        parameters.put("leak-security", (long) layout.security().leakBits());
        parameters.put("encoded-input-bits", (long) layout.mostTransfers());
        parameters.put("psi-item-bits", (long) psiSizes.itemBits());

        int offlineRounds =
                FIXED_OFFLINE_ROUNDS + circuitExtensions() * OtPair.FLIGHTS + psiExtensions() * (OtPair.FLIGHTS + 2);
        Map<String, Plan.Cost> phases = new LinkedHashMap<>();
        phases.put("offline", new Plan.Cost(offlineRounds, byRole(this::offlineBytes)));
        phases.put("online", new Plan.Cost(layout.psi().isAsynchronous() ? 5 : 6, byRole(this::onlineBytes)));
        return new Plan(
                parameters,
                layout.security().risks(sizes),
                layout.security().inWords(sizes),
                phases,
                byRole(role -> peakBytes(role, threads)),
                byRole(this::storageBytes));
    }

    /** Returns the most that the records take, plus the working memory of the threads in each direction. */
    long peakBytes(int role, int threads) {
        CircuitKind own = layout.garbledBy(role);
        CircuitKind peers = layout.garbledBy(1 - role);
        long strings = (transfers(role) + 2L * transfers(1 - role)) * Buffer.BLOCK;
        long uncut = sizes.circuits() * (ReceivedBundles.footprint(peers) + SentBundles.secretBytes(own) + strings);
        // Executions' records take over the tables and the pages of the headers.
        long records = executions * ExecutionRecord.footprint(layout, bucket);
        // An execution under way holds its fields, and the PSIs their own copy.
        long online = 2 * Math.min(executions, Limits.ONLINE_AT_ONCE) * ExecutionRecord.fieldBytes(layout, bucket);
        long matrices = matrixBytes(sizes.circuits(), layout.mostTransfers())
                + matrixBytes(sizes.executions(), psiSizes.transfers());
        long working = threads * (own.workingBytes() + peers.workingBytes())
                + Math.min(threads, executions) * 3 * (deliveryBytes(0) + deliveryBytes(1));
        long underWay = WorkingMemory.underWay(offlineBytes(0) + offlineBytes(1));
        return uncut + records + matrices + online + underWay + WorkingMemory.inPool(working);
    }

    long differenceBytes(int role) {
        return (bucket - 1L) * Bits.bytesFor(transfers(role));
    }

    /** Returns what a role sends to fill one bucket. */
    long deliveryBytes(int role) {
        CircuitKind own = layout.garbledBy(role);
        long labels = bucket * (2L * own.inputs().encodedBits() + own.inputs().randomBits()) * Buffer.BLOCK;
        return labels + Translations.bytes(own.outputBits(), bucket) + psi.preparation();
    }

    private long offlineBytes(int role) {
        long transfers = (long) sizes.circuits() * transfers(role) + executions * psiSizes.transfers();
        return sizes.circuits() * layout.garbledBy(role).bundleBytes()
                + OtBatches.bytes(transfers, circuitExtensions() + psiExtensions())
                + (long) sizes.checked() * (SeededCopy.SEED_BYTES + Buffer.BLOCK)
                + executions * (differenceBytes(role) + deliveryBytes(role));
    }

    private long onlineBytes(int role) {
        CircuitKind own = layout.garbledBy(role);
        long inputs = Long.BYTES + Bits.bytesFor(own.inputs().garblerBits()) + bucket * own.openingBytes();
        return executions * (inputs + Buffer.BLOCK + psiSizes.setBytes() + psi.commitment() + psi.opening());
    }

    private long storageBytes(int role) {
        return executions
                * (ExecutionRecord.footprint(layout, bucket)
                        + bucket * StoredCopy.footprint(layout.garbledBy(1 - role)));
    }

    /** Returns the memory of the OT extension in both directions. */
    private static long matrixBytes(int things, int transfersEach) {
        return 2L * Math.min(things, OtBatches.perExtension(transfersEach)) * transfersEach * Buffer.BLOCK;
    }

    private int transfers(int role) {
        return layout.orderOf(role).transfers();
    }

    private int circuitExtensions() {
        return OtBatches.count(sizes.circuits(), layout.mostTransfers());
    }

    private int psiExtensions() {
        return OtBatches.count(sizes.executions(), psiSizes.transfers());
    }

    private static List<Long> byRole(IntToLongFunction bytes) {
        return List.of(bytes.applyAsLong(0), bytes.applyAsLong(1));
    }
}
