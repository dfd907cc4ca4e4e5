package io.garblekit.table;

import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Signal;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The wires that one step of a pass carries from each row to the next. They are zeros before the first row. */
final class Carry {
    private Wires wires;
    private int read;
    private final List<Wire> checks = new ArrayList<>();

    Carry(Wires wires) {
        this.wires = wires;
    }

    /** Returns the next so many wires that the last row left. */
    Wires next(int count) {
        read += count;
        return wires.slice(read - count, count);
    }

    Wire nextBit() {
        return next(1).get(0);
    }

    /** Leaves these for the next row, which reads them in the same order. */
    void keep(Signal<?>... parts) {
        wires = Wires.concat(Stream.of(parts).map(Signal::wires).toList());
        read = 0;
    }

    /** Returns all wires as they are now. */
    Wires wires() {
        return wires;
    }

    /** If this is ever false, the circuit gives no result. */
    void require(Wire held) {
        checks.add(held);
    }

    List<Wire> checks() {
        return checks;
    }

    /** Returns whether two keys are the same, which those of no columns are. */
    static Wire same(Wires key, Wires other, CircuitBuilder builder) {
        return key.width() == 0 ? builder.constant(true) : key.xor(other).isZero();
    }
}
