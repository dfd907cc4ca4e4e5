package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Orders gates by AND depth, so that AES calls overlap, and reuses dead wires' slots, so that live labels stay in the cache. */
final class CircuitCompiler {
    /** Gates move only within a window of this many, which bounds the wires that reordering keeps alive. */
    private static final int WINDOW = 1 << 18;

    private static final int SORT_FIELD = 20;

    private final Netlist netlist;
    private final SegmentWriter writer = new SegmentWriter();
    private final int[] usesLeft;
    private final int[] slotOf;
    private final BitSet liveCalls = new BitSet();
    private final IntList freeSlots = new IntList();
    private int slots = Segment.RESERVED_SLOTS;

    private CircuitCompiler(Netlist netlist) {
        this.netlist = netlist;
        this.usesLeft = new int[netlist.size()];
        this.slotOf = new int[netlist.size()];
    }

    static CompiledCircuit compile(Netlist netlist) {
        return new CircuitCompiler(netlist).run();
    }

    private CompiledCircuit run() {
        countUses();
        int firstInputSlot = slots;
        int firstOutputSlot = firstInputSlot + netlist.inputs.size();
        grow(netlist.inputs.size() + netlist.outputs.size());
        for (int i = 0; i < netlist.inputs.size(); i++) {
            slotOf[netlist.inputs.get(i)] = firstInputSlot + i;
        }

        int node = 1;
        while (node < netlist.size()) {
            boolean isCall = netlist.kind(node) == Netlist.Kind.RESULT;
            node = isCall ? emitCall(netlist.left(node)) : emitWindow(node);
        }
        copyOut(netlist.outputs.toArray(), firstOutputSlot);
        return new CompiledCircuit(
                writer.finish(), slots, firstInputSlot, netlist.inputs.size(), netlist.outputs.size(), false);
    }

    /** Counts from the outputs backwards, so dead gates count for nothing, and keeps the callees' slots clear. */
    private void countUses() {
        Arrays.stream(netlist.outputs.toArray()).forEach(this::countUse);
        for (int node = netlist.size() - 1; node > 0; node--) {
            if (usesLeft[node] == 0) {
                continue;
            }
            if (netlist.isGate(node)) {
                countUse(netlist.left(node));
                countUse(netlist.right(node));
            } else if (netlist.kind(node) == Netlist.Kind.RESULT && !liveCalls.get(netlist.left(node))) {
                liveCalls.set(netlist.left(node));
                Netlist.Call call = netlist.calls.get(netlist.left(node));
                Arrays.stream(call.arguments()).forEach(this::countUse);
                slots = Math.max(slots, call.callee().slots());
            }
        }
    }

    private void countUse(int literal) {
        usesLeft[Netlist.node(literal)]++;
    }

    /** Emits the gates from {@code first} up to the next call, at most a window; returns the node after them. */
    private int emitWindow(int first) {
        int end = first;
        while (end < netlist.size() && end - first < WINDOW && netlist.kind(end) != Netlist.Kind.RESULT) {
            end++;
        }
        long level = 0;
        for (long entry : schedule(first, end)) {
            long stage = entry >>> (2 * SORT_FIELD);
            if (stage / 2 != level) {
                level = stage / 2;
                writer.endLevel();
            }
            emitGate(first + (int) (entry & ((1 << SORT_FIELD) - 1)));
        }
        writer.endLevel();
        return end;
    }

    /**
     * Returns the live gates as sorted (stage, chain, offset) numbers. Stage 2d holds the XOR gates at AND depth d, and stage
     * 2d + 1 the AND gates that follow them. The chain is the XOR depth within a stage: sorting by it keeps a gate away from
     * the stores that it reads.
     */
    private long[] schedule(int first, int end) {
        long[] rank = new long[end - first];
        long[] entries = new long[end - first];
        int count = 0;
        for (int node = first; node < end; node++) {
            if (usesLeft[node] == 0 || !netlist.isGate(node)) {
                continue;
            }
            int a = Netlist.node(netlist.left(node)) - first;
            int b = Netlist.node(netlist.right(node)) - first;
            long ready = Math.max(a < 0 ? 0 : rank[a], b < 0 ? 0 : rank[b]);
            long position = ready;
            if (netlist.kind(node) == Netlist.Kind.AND) {
                position = ((ready >>> SORT_FIELD) + 1) << SORT_FIELD;
                rank[node - first] = position + (1L << SORT_FIELD);
            } else {
                rank[node - first] = ready + 1;
            }
            entries[count++] = (position << SORT_FIELD) | (node - first);
        }
        Arrays.sort(entries, 0, count);
        return Arrays.copyOf(entries, count);
    }

    private void emitGate(int node) {
        int left = netlist.left(node);
        int right = netlist.right(node);
        int a = read(left);
        int b = read(right);
        if (netlist.kind(node) == Netlist.Kind.AND) {
            writer.and(a, b, assign(node), (left & 1) | ((right & 1) << 1));
        } else {
            writer.xor(a, b, assign(node));
        }
    }

    /** Returns the node after the call's results. */
    private int emitCall(int number) {
        Netlist.Call call = netlist.calls.get(number);
        CompiledCircuit callee = call.callee();
        if (liveCalls.get(number)) {
            copyOut(call.arguments(), callee.firstInputSlot());
            if (call.times() > 1) {
                writer.add(new CompiledCircuit.Repeat(runAndFeedBack(callee), call.times() - 1));
            }
            writer.add(new CompiledCircuit.Call(callee));
            for (int i = 0; i < callee.outputBits(); i++) {
                if (usesLeft[call.firstResult() + i] > 0) {
                    writer.copy(callee.firstOutputSlot() + i, false, assign(call.firstResult() + i));
                }
            }
        }
        return call.firstResult() + callee.outputBits();
    }

    private static List<CompiledCircuit.Step> runAndFeedBack(CompiledCircuit callee) {
        SegmentWriter body = new SegmentWriter();
        body.add(new CompiledCircuit.Call(callee));
        for (int i = 0; i < callee.outputBits(); i++) {
            body.copy(callee.firstOutputSlot() + i, false, callee.firstInputSlot() + i);
        }
        return body.finish();
    }

    private void copyOut(int[] literals, int firstSlot) {
        for (int i = 0; i < literals.length; i++) {
            writer.copy(read(literals[i]), (literals[i] & 1) != 0, firstSlot + i);
        }
    }

    /** Returns the operand's slot, which becomes free if this is its last use. */
    private int read(int literal) {
        int node = Netlist.node(literal);
        if (--usesLeft[node] == 0 && node != 0) {
            freeSlots.add(slotOf[node]);
        }
        return slotOf[node];
    }

    private int assign(int node) {
        slotOf[node] = freeSlots.size() > 0 ? freeSlots.removeLast() : grow(1);
        return slotOf[node];
    }

    private int grow(int count) {
        if (count > CompiledCircuit.MAX_SLOTS - slots) {
            throw new InvalidInputException(
                    "the circuit keeps more than " + CompiledCircuit.MAX_SLOTS + " wires alive at once");
        }
        slots += count;
        return slots - count;
    }
}
