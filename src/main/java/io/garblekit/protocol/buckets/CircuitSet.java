package io.garblekit.protocol.buckets;

import io.garblekit.cutandchoose.Cut;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.spi.Workers;
import java.util.List;
import java.util.stream.IntStream;

/** All the circuits of one shape in a batch. */
public record CircuitSet(CircuitKind shape, Domain batch, CutSizes sizes) {
    private static final int LEAST_SAVED_BYTES = 32 << 20;

    /** Returns how many sets of circuits are garbled together. */
    public int tasks() {
        return Workers.laneGroups(sizes.circuits());
    }

    /**
     * Returns whether digests should stand in for these bundles until the cut. Those that are evaluated must then be made twice,
     * which pays if they are the fewer, and the others are large.
     */
    public static boolean digestsPay(CircuitKind shape, CutSizes sizes) {
        return sizes.checked() >= sizes.evaluated()
                && (double) sizes.checked() * shape.bundleBytes() >= LEAST_SAVED_BYTES;
    }

    public boolean digestsPay() {
        return digestsPay(shape, sizes);
    }

    public List<Copy> copies(int... indexes) {
        return Copy.of(batch, shape, indexes);
    }

    /** Returns the evaluator's cut and buckets. */
    public Cut cut(Buffer seed) {
        return Cut.draw(sizes, batch.child(shape.name() + " cut"), seed);
    }

    List<Copy> copiesOfTask(int task) {
        int end = Math.min(sizes.circuits(), (task + 1) * GateKernel.LANES);
        return copies(IntStream.range(task * GateKernel.LANES, end).toArray());
    }
}
