package io.garblekit.protocol.shelatshen;

import io.garblekit.memory.Bits;

/** One side of the protocol, with the OT seeds that its executions share. */
interface Role extends AutoCloseable {
    /** Returns the role's own output. */
    Bits run(Execution execution, Bits input);

    @Override
    void close();
}
