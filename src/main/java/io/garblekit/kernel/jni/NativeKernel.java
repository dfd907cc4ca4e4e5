package io.garblekit.kernel.jni;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Buffer;
import java.util.Set;

/** The C++ kernels, on a chosen set of processor features. */
public final class NativeKernel implements Kernel {
    private final String name;
    private final int features;

    /** The features must include AES-NI and be among those that {@link NativeLibrary#load} returned. */
    public NativeKernel(Set<InstructionSet> instructionSets) {
        this.features = instructionSets.stream().mapToInt(set -> set.flag).sum();
        if (instructionSets.contains(InstructionSet.VAES512)) {
            this.name = "native-vaes512";
        } else {
            this.name = instructionSets.contains(InstructionSet.VAES) ? "native-vaes" : "native-aesni";
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isNative() {
        return true;
    }

    @Override
    public void garble(Segment segment, Buffer labels, Buffer keys, long firstGroup, Buffer tables, int offset) {
        check(Natives.runSegment(features, Natives.GARBLE, segment.code(), labels, keys, firstGroup, tables, offset));
    }

    @Override
    public void evaluate(Segment segment, Buffer labels, Buffer keys, long firstGroup, Buffer tables, int offset) {
        check(Natives.runSegment(features, Natives.EVALUATE, segment.code(), labels, keys, firstGroup, tables, offset));
    }

    @Override
    public void audit(Segment segment, Buffer labels, Buffer keys, long firstGroup, Buffer tables, int offset) {
        check(Natives.runSegment(features, Natives.AUDIT, segment.code(), labels, keys, firstGroup, tables, offset));
    }

    @Override
    public void aesCtr(Buffer keys, long nonce, long counter, Buffer data) {
        check(Natives.aesCtr(features, keys, nonce, counter, data));
    }

    @Override
    public void sha256(byte[] prefix, long firstIndex, long indexStep, Buffer messages, Buffer digests) {
        check(Natives.sha256(features, prefix, firstIndex, indexStep, messages, digests));
    }

    @Override
    public void hashRows(Buffer key, Buffer rows, long firstIndex, Buffer bits, Buffer out) {
        check(Natives.hashRows(features, key, rows, firstIndex, bits, out));
    }

    @Override
    public void transpose(Buffer matrix, int rows, Buffer transposed) {
        check(Natives.transpose(features, matrix, rows, transposed));
    }

    @Override
    public void gf128Sums(Buffer matrix, Buffer coefficients, Buffer sums) {
        check(Natives.gf128Sums(features, matrix, coefficients, sums));
    }

    @Override
    public void xor(Buffer target, Buffer source) {
        check(Natives.xor(features, target, source));
    }

    @Override
    public void xorWhere(Buffer target, Buffer source, Buffer bits, int items) {
        check(Natives.xorWhere(features, target, source, bits, items));
    }

    @Override
    public void xorGathered(Buffer target, Buffer source, Buffer indexes) {
        check(Natives.xorGathered(features, target, source, indexes));
    }

    @Override
    public void multiplyRows(Buffer matrix, Buffer in, int inRows, Buffer out) {
        check(Natives.multiplyRows(features, matrix, in, inRows, out));
    }

    @Override
    public void hashUnderKeys(Buffer keys, Buffer blocks) {
        check(Natives.hashUnderKeys(features, keys, blocks));
    }

    @Override
    public void solder(Segment segment, int itemBlocks, Buffer slots, Buffer heads, Buffer solders) {
        check(Natives.solder(features, segment.code(), itemBlocks, slots, heads, solders));
    }

    @Override
    public void evaluateBuckets(
            Segment segment, int size, Buffer labels, Buffer buckets, Buffer solders, Buffer delta) {
        check(Natives.evaluateBuckets(features, segment.code(), size, labels, buckets, solders, delta));
    }

    @Override
    public String toString() {
        return name + ((features & InstructionSet.SHA_NI.flag) != 0 ? " with SHA-NI" : "");
    }

    private static void check(boolean accepted) {
        if (!accepted) {
            throw new IllegalArgumentException(
                    "the buffers' sizes do not fit each other, or the processor lacks a chosen feature");
        }
    }
}
