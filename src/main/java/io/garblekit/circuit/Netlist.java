package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.List;

/**
 * The gates of one circuit as they were built. A literal is {@code 2·node}, plus one if negated, so NOT is not a gate.
 * Node 0 is the constant false. Every node comes after its operands.
 */
final class Netlist {
    static final int MAX_NODES = 1 << 25;
    static final int FALSE = 0;
    static final int TRUE = 1;

    enum Kind {
        CONSTANT,
        INPUT,
        XOR,
        AND,
        /** An output of the call whose number is in {@link #left}. */
        RESULT
    }

    record Call(CompiledCircuit callee, int[] arguments, long times, int firstResult) {}

    private static final Kind[] KINDS = Kind.values();

    final IntList inputs = new IntList();
    final IntList outputs = new IntList();
    final List<Call> calls = new ArrayList<>();
    private final IntList kinds = new IntList();
    private final IntList lefts = new IntList();
    private final IntList rights = new IntList();
    /** Open addressing over the gates' nodes, to find an equal gate; zero is a free cell. */
    private int[] gateIndex = new int[64];

    private int gates;

    Netlist() {
        add(Kind.CONSTANT, 0, 0);
    }

    static int literal(int node) {
        return node << 1;
    }

    static int node(int literal) {
        return literal >>> 1;
    }

    int size() {
        return kinds.size();
    }

    Kind kind(int node) {
        return KINDS[kinds.get(node)];
    }

    boolean isGate(int node) {
        return kind(node) == Kind.XOR || kind(node) == Kind.AND;
    }

    int left(int node) {
        return lefts.get(node);
    }

    int right(int node) {
        return rights.get(node);
    }

    int input() {
        int node = add(Kind.INPUT, 0, 0);
        inputs.add(node);
        return literal(node);
    }

    int xor(int a, int b) {
        int negated = (a ^ b) & 1;
        int low = Math.min(a, b) & ~1;
        int high = Math.max(a, b) & ~1;
        if (low == high) {
            return negated;
        }
        return (low == FALSE ? high : gate(Kind.XOR, low, high)) ^ negated;
    }

    int and(int a, int b) {
        int low = Math.min(a, b);
        int high = Math.max(a, b);
        if (low == FALSE || low == (high ^ 1)) {
            return FALSE;
        }
        return low == TRUE || low == high ? high : gate(Kind.AND, low, high);
    }

    /** Returns the node of the first result. */
    int call(CompiledCircuit callee, int[] arguments, long times) {
        int first = size();
        for (int i = 0; i < callee.outputBits(); i++) {
            add(Kind.RESULT, calls.size(), 0);
        }
        calls.add(new Call(callee, arguments, times, first));
        return first;
    }

    private int gate(Kind kind, int left, int right) {
        int cell = cellOf(kind, left, right);
        int node = gateIndex[cell];
        if (node == 0) {
            node = add(kind, left, right);
            gateIndex[cell] = node;
            if (++gates > gateIndex.length / 2) {
                growIndex();
            }
        }
        return literal(node);
    }

    private int cellOf(Kind kind, int left, int right) {
        int mask = gateIndex.length - 1;
        int cell = (int) (((((long) left << 27) + right) * 0x9e3779b97f4a7c15L) >>> 36) & mask;
        for (int node = gateIndex[cell]; node != 0; node = gateIndex[cell]) {
            if (left(node) == left && right(node) == right && kind(node) == kind) {
                break;
            }
            cell = (cell + 1) & mask;
        }
        return cell;
    }

    private void growIndex() {
        gateIndex = new int[2 * gateIndex.length];
        for (int node = 0; node < size(); node++) {
            if (isGate(node)) {
                gateIndex[cellOf(kind(node), left(node), right(node))] = node;
            }
        }
    }

    @SuppressWarnings("EnumOrdinal") // Kept only in memory.
    private int add(Kind kind, int left, int right) {
        if (size() == MAX_NODES) {
            throw new InvalidInputException(
                    "a circuit may have " + MAX_NODES + " wires outside its subcircuits; split it into subcircuits");
        }
        kinds.add(kind.ordinal());
        lefts.add(left);
        rights.add(right);
        return size() - 1;
    }
}
