package io.garblekit.protocol.spi;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import java.util.List;

/** How a session runs the executions of one call. The engine goes through these three methods until none is left. */
public interface Schedule {
    /** Returns what must be prepared before the next executions, with so many left to run. It sends nothing. */
    default List<Preparation> preparations(int left) {
        return List.of();
    }

    /** Returns the most executions that can share the next online rounds. */
    int batchLimit();

    /**
     * Runs one execution for each input, and returns this role's outputs. An input leaves out the role's random bits,
     * which come back after its output. A role without output gets no bits.
     */
    List<Bits> run(List<Bits> inputs, HiddenWires hidden);

    /** The hidden wires that go into the executions, and room for those that come out. Usually both are empty. */
    record HiddenWires(Buffer inputs, Buffer outputs) {}
}
