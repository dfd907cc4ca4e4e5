package io.garblekit.kernel.jni;

import static io.garblekit.kernel.jni.Natives.check;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.CipherKernel;
import io.garblekit.kernel.GateKernel;
import io.garblekit.kernel.Kernel;
import io.garblekit.kernel.LegoKernel;
import io.garblekit.kernel.LinearKernel;
import io.garblekit.memory.Buffer;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** The C++ kernels, on a chosen set of processor features. */
public final class NativeKernel implements GateKernel, CipherKernel, LinearKernel, LegoKernel {
    private final int features;

    private NativeKernel(int features) {
        this.features = features;
    }

    /** Loads the library, once for each class loader, and returns why it cannot be used here, if it cannot. */
    public static Optional<String> obstacle() {
        return NativeLibrary.KERNELS
                .obstacle()
                .or(() -> supported().contains(InstructionSet.AES)
                        ? Optional.empty()
                        : Optional.of("the processor lacks " + InstructionSet.AES.description()));
    }

    /** Returns the features that this processor has. The library must be loaded. */
    public static Set<InstructionSet> supported() {
        Set<InstructionSet> supported = EnumSet.allOf(InstructionSet.class);
        supported.removeIf(set -> (Natives.features() & set.flag) == 0);
        return supported;
    }

    /** The features must include AES, and be among the supported ones. */
    public static Kernel create(Set<InstructionSet> features) {
        NativeKernel all =
                new NativeKernel(features.stream().mapToInt(set -> set.flag).sum());

        return new Kernel(nameOf(features), true, all, all, all, all, new NativeShares(all.features));
    }

    private static String nameOf(Set<InstructionSet> features) {
        if (Platform.IS_ARM) {
            return "native-arm64";
        } else if (features.contains(InstructionSet.VAES512)) {
            return "native-vaes512";
        }
        return features.contains(InstructionSet.VAES) ? "native-vaes" : "native-aesni";
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // bridge.cpp lists the modes in the same order.
    public void run(
            Mode mode, Segment segment, Buffer labels, Buffer keys, long firstGroup, Buffer tables, int offset) {
        segment.moveWithin(labels, keys.size());
        check(Natives.runSegment(features, mode.ordinal(), segment.code(), labels, keys, firstGroup, tables, offset));
    }

    @Override
    public void runPlain(Segment segment, Buffer slots) {
        segment.moveWithin(slots, Buffer.BLOCK);
        check(Natives.runPlain(features, segment.code(), slots));
    }

    @Override
    public void aesCtr(Buffer keys, long nonce, long counter, Buffer source, Buffer data) {
        check(Natives.aesCtr(features, keys, nonce, counter, source, data));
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
    public void select(Buffer pair, Buffer bits, int items, Buffer target) {
        check(Natives.select(features, pair, bits, items, target));
    }

    @Override
    public void copyBlocks(Buffer source, int sourceStep, Buffer target, int targetStep, int count) {
        check(Natives.copyBlocks(features, source, sourceStep, target, targetStep, count));
    }

    @Override
    public long equalityMask(Buffer first, Buffer second) {
        long difference = Natives.difference(features, first, second);
        return ~((difference | -difference) >> 63);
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
        segment.moveWithin(slots, itemBlocks * Buffer.BLOCK);
        check(Natives.solder(features, segment.code(), itemBlocks, slots, heads, solders));
    }

    @Override
    public void evaluateBuckets(
            Segment segment, int size, Buffer labels, Buffer buckets, Buffer solders, Buffer delta) {
        segment.moveWithin(labels, Buffer.BLOCK);
        check(Natives.evaluateBuckets(features, segment.code(), size, labels, buckets, solders, delta));
    }
}
