package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.function.Consumer;

/**
 * A bounded run of gates in the form that the kernels execute. Gates work on an array of slots, of one label each.
 *
 * <p>The code is little-endian 32-bit words, level after level: the number of XOR gates, the number of AND gates, the
 * XOR gates as (a, b, out), and the AND gates as (a, b, out, negations). Operands are slot numbers times 16. Bit 0 of
 * the negations inverts a, and bit 1 inverts b. No AND gate reads another of its level. They are padded to whole
 * groups by gates that write to {@link #SCRATCH_SLOT}; each group takes the next key of the gate hash.
 */
@Internal
public final class Segment implements CompiledCircuit.Step {
    public static final int FALSE_SLOT = 0;
    public static final int TRUE_SLOT = 1;
    public static final int SCRATCH_SLOT = 2;
    public static final int RESERVED_SLOTS = 3;
    /** AND gates that share one key of the gate hash. */
    public static final int GROUP = 4;

    public static final int MAX_ANDS = 2048;

    /** Receives gates in order, with slot numbers, and without the padding. */
    public interface Visitor {
        void xor(int a, int b, int out);

        /** {@code position} is the gate's place in its group: 0 starts a new one. */
        void and(int a, int b, int out, int negations, int position);
    }

    /** Receives the words of a level's gates, which spares a call for each gate. */
    interface LevelVisitor {
        void level(int[] words, int xorWords, int ands);
    }

    private final Buffer code;
    private final int ands;
    private final int xors;
    private final int groups;

    Segment(IntList words, int ands, int xors, int groups) {
        this.code = Buffer.allocate(words.size() * Integer.BYTES);
        code.nio().order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(words.toArray());
        this.ands = ands;
        this.xors = xors;
        this.groups = groups;
    }

    static int groupsFor(int ands) {
        return (ands + GROUP - 1) / GROUP;
    }

    /** Returns a read-only, direct view of the code. */
    public ByteBuffer code() {
        return code.nio().asReadOnlyBuffer();
    }

    @Override
    public long ands() {
        return ands;
    }

    @Override
    public long xors() {
        return xors;
    }

    /** Returns how many keys of the gate hash the segment uses up. */
    public int groups() {
        return groups;
    }

    @Override
    public void forEachSegment(Consumer<Segment> action) {
        action.accept(this);
    }

    public void accept(Visitor visitor) {
        forEachLevel((level, xorWords, levelAnds) -> {
            for (int at = 0; at < xorWords; at += 3) {
                visitor.xor(level[at] >>> 4, level[at + 1] >>> 4, level[at + 2] >>> 4);
            }
            for (int i = 0, at = xorWords; i < levelAnds; i++, at += 4) {
                visitor.and(level[at] >>> 4, level[at + 1] >>> 4, level[at + 2] >>> 4, level[at + 3], i % GROUP);
            }
        });
    }

    void forEachLevel(LevelVisitor visitor) {
        IntBuffer words = code.nio().order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        // Reading a level at a time into an array is several times quicker than reading each word.
        int[] level = new int[0];
        while (words.hasRemaining()) {
            int xorWords = 3 * words.get();
            int levelAnds = words.get();
            int length = xorWords + 4 * GROUP * groupsFor(levelAnds);
            level = level.length < length ? new int[Math.max(length, 2 * level.length)] : level;
            words.get(level, 0, length);
            visitor.level(level, xorWords, levelAnds);
        }
    }
}
