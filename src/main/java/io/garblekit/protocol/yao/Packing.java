package io.garblekit.protocol.yao;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.SideBySide;
import io.garblekit.concurrent.Lazy;
import io.garblekit.kernel.GateKernel;
import java.util.ArrayList;
import java.util.List;

/** Deals executions to garbled copies. Many executions of a small circuit share one copy, so that each costs no calls of its own. */
final class Packing {
    /** A shared copy has about so many gates and wires, which keeps its labels in the cache. */
    private static final int SHARED_COPY_SIZE = 1 << 14;

    private static final int MOST_IN_ONE_COPY = 64;

    /** Copies that are garbled together. Each runs {@code executionsEach} executions, from {@code first} on. */
    record Lanes(CompiledCircuit circuit, int first, int copies, int executionsEach) {
        int firstOf(int copy) {
            return first + copy * executionsEach;
        }
    }

    private final Circuit circuit;
    private final int perCopy;
    private final Lazy<CompiledCircuit> shared;

    Packing(Circuit circuit) {
        CompiledCircuit single = circuit.compiled();
        long size = 1 + single.ands() + single.xors() + single.inputBits() + single.outputBits();
        this.circuit = circuit;
        this.perCopy = (int) Long.highestOneBit(Math.max(1, Math.min(MOST_IN_ONE_COPY, SHARED_COPY_SIZE / size)));
        this.shared = new Lazy<>(() -> SideBySide.of(circuit, perCopy));
    }

    int mostInOneCopy() {
        return perCopy;
    }

    int copiesFor(int executions) {
        return executions / perCopy + executions % perCopy;
    }

    /** Returns one set of lanes for each task. Executions that do not fill a shared copy get one each. */
    List<Lanes> deal(int executions) {
        List<Lanes> tasks = new ArrayList<>();
        int packed = perCopy == 1 ? 0 : executions / perCopy * perCopy;
        for (int first = 0; first < executions; ) {
            int each = first < packed ? perCopy : 1;
            int copies = Math.min(GateKernel.LANES, ((first < packed ? packed : executions) - first) / each);
            tasks.add(new Lanes(each == 1 ? circuit.compiled() : shared.get(), first, copies, each));
            first += copies * each;
        }
        return tasks;
    }
}
