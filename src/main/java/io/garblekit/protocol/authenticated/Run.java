package io.garblekit.protocol.authenticated;

import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.shares.Openings;

/**
 * What all pieces of some executions share, at one party.
 *
 * @param lanes the most executions that go through the circuit together
 * @param hashKey the public key of the gate hash, to which each gate adds its index
 * @param firstIndex the index of the first execution's first AND gate
 * @param arena it lives as long as the run, and only the calling thread takes from it
 */
record Run(
        Toolkit toolkit,
        int role,
        Computation computation,
        int lanes,
        Buffer delta,
        Buffer hashKey,
        long firstIndex,
        Arena arena) {
    ShareKernel kernel() {
        return toolkit.kernel().shares();
    }

    Openings openings() {
        return new Openings(toolkit, delta);
    }

    /** Returns slots in which both constants have zeros, as their labels and their masks' MACs do. */
    Slots newSlots() {
        return new Slots(computation, lanes, arena.blocks(1), arena);
    }

    long indexOf(Planes planes, Piece.Span gates) {
        return firstIndex + planes.piece().gatesBefore() + gates.firstItem();
    }
}
