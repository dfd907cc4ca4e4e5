package io.garblekit.kernel.portable;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Buffer;

/** Runs gates on labels, or in the clear. */
final class PortableGateKernel implements GateKernel {
    @Override
    public void run(
            Mode mode,
            Segment segment,
            Buffer labels,
            Buffer hashKeys,
            long firstGroup,
            Buffer tables,
            int tableOffset) {
        PortableGates.run(mode, segment, labels, hashKeys, firstGroup, tables, tableOffset);
    }

    @Override
    public void runPlain(Segment segment, Buffer slots) {
        PortablePlain.run(segment, slots);
    }
}
