package io.garblekit.protocol.spi;

import io.garblekit.memory.Bits;
import java.util.List;

/** A session that has nothing to prepare, and does all its work once the inputs are there. */
public abstract class StreamingSession implements Session {
    /** Reserves the memory for so many executions, or refuses them. */
    protected abstract void requireRoom(Computation computation, int executions);

    /** Returns the most executions that share their rounds. */
    protected abstract int batchLimit(Computation computation);

    /** Runs the executions, as {@link Schedule#run} describes. */
    protected abstract List<Bits> compute(Computation computation, List<Bits> inputs);

    @Override
    public final int available(Computation computation) {
        return Integer.MAX_VALUE;
    }

    @Override
    public final List<Preparation> preprocessing(Computation computation, int executions, FixedInput fixed) {
        requireRoom(computation, executions);
        return List.of();
    }

    @Override
    public final Schedule schedule(Computation computation, int executions) {
        requireRoom(computation, executions);
        return new Schedule() {
            @Override
            public int batchLimit() {
                return StreamingSession.this.batchLimit(computation);
            }

            @Override
            public List<Bits> run(List<Bits> inputs, HiddenWires hidden) {
                return compute(computation, inputs);
            }
        };
    }
}
