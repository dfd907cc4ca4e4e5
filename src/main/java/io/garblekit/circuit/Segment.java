package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * A bounded run of gates in the form that the kernels execute. Gates work on an array of slots, of one label each.
 *
 * <p>The code is little-endian 32-bit words, level after level: the number of XOR gates, the number of AND gates, the
 * XOR gates as (a, b, out), and the AND gates as (a, b, out, negations). Operands are slot numbers times 16. Bit 0 of
 * the negations inverts a, and bit 1 inverts b. No AND gate reads another of its level. They are padded to whole
 * groups by gates that write to {@link #SCRATCH_SLOT}; each group takes the next key of the gate hash.
 *
 * <p>A segment of a {@link Loop} has no code, and only moves ranges of slots. That is how a loop reaches its rows.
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

    /** Copies so many consecutive slots. */
    public record Move(int from, int to, int count) {}

    /** Receives the words of a level's gates, which spares a call for each gate. */
    interface LevelVisitor {
        void level(int[] words, int xorWords, int ands);
    }

    private static final Buffer NO_CODE = Buffer.allocate(0);

    private final Buffer code;
    private final List<Move> moves;
    private final int ands;
    private final int xors;
    private final int groups;

    Segment(int[] words, int ands, int xors, int groups) {
        this(Buffer.allocate(words.length * Integer.BYTES), List.of(), ands, xors, groups);
        code.nio().order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(words);
    }

    private Segment(Buffer code, List<Move> moves, int ands, int xors, int groups) {
        this.code = code;
        this.moves = moves;
        this.ands = ands;
        this.xors = xors;
        this.groups = groups;
    }

    public static Segment of(List<Move> moves) {
        int wires = 0;
        for (Move move : moves) {
            wires += move.count();
        }
        return new Segment(NO_CODE, moves, 0, wires, 0);
    }

    public List<Move> moves() {
        return moves;
    }

    /** Makes the moves, which the native kernels do not see in the code. */
    public void moveWithin(Buffer slots, int slotBytes) {
        for (Move move : moves) {
            slots.put(move.to() * slotBytes, slots, move.from() * slotBytes, move.count() * slotBytes);
        }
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
        for (Move move : moves) {
            for (int i = 0; i < move.count(); i++) {
                visitor.xor(move.from() + i, FALSE_SLOT, move.to() + i);
            }
        }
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
