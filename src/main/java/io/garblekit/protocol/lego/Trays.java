package io.garblekit.protocol.lego;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.spi.Computation;

/** The stock is kept, and handed out, in trays of so many. */
final class Trays {
    static final int GATES = 128;
    static final int INPUTS = 32;
    static final int OUTPUTS = 64;

    private Trays() {}

    static long needed(long count, long each) {
        return (count + each - 1) / each;
    }

    static Stock roundUp(Stock amount) {
        return new Stock(
                needed(amount.gates(), GATES) * GATES,
                needed(amount.inputs(), INPUTS) * INPUTS,
                needed(amount.outputs(), OUTPUTS) * OUTPUTS);
    }

    /** Returns what one execution takes. */
    static Stock of(Computation computation) {
        CompiledCircuit circuit = computation.circuit().compiled();
        return roundUp(new Stock(circuit.ands(), circuit.inputBits(), computation.revealedBits()));
    }

    static Stock times(Stock each, long count) {
        return new Stock(times(each.gates(), count), times(each.inputs(), count), times(each.outputs(), count));
    }

    /** Saturates, and so leaves the refusal to {@link Stock}. */
    private static long times(long each, long count) {
        return (double) each * count > 1e18 ? Long.MAX_VALUE : each * count;
    }
}
