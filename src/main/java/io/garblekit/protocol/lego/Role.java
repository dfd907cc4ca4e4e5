package io.garblekit.protocol.lego;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.spi.Computation;
import java.util.stream.LongStream;

/** What the two parties do differently. */
sealed interface Role extends AutoCloseable permits Garbler, Evaluator {
    PartyState party();

    /** Runs Generate, of Figure 1. */
    void generate(SlabSizes sizes, Margin margin);

    default void generate(LegoSettings.Slabs slabs, Margin margin) {
        LongStream.range(0, slabs.count()).forEach(slab -> generate(slabs.each(), margin));
    }

    /** The evaluator says that it has accepted all so far. */
    void confirmAccepted();

    /** Returns one party's side of Eval, for one execution. */
    Execution begin(Computation computation, CircuitEnds ends, Bits input, Buffer hiddenInputs);

    int hiddenWireBytes();

    @Override
    void close();
}
