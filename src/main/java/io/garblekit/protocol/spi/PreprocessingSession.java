package io.garblekit.protocol.spi;

import io.garblekit.memory.Bits;
import java.util.List;
import java.util.function.Function;

/** A session that prepares batches with one record for each execution. A call first prepares what it lacks. */
public abstract class PreprocessingSession implements Session {
    protected final Environment environment;

    protected PreprocessingSession(Environment environment) {
        this.environment = environment;
    }

    /** Reserves the room for a batch, or refuses it. */
    protected abstract void requireRoom(Computation computation, int executions);

    /** Runs the offline phase, and publishes its records in the queue that the computation's digest names. */
    protected abstract void offline(Computation computation, int executions, FixedInput fixed);

    /** Returns the most executions that share their online rounds. */
    protected abstract int batchLimit(Computation computation);

    /** Spends a record for each input, and then runs the executions as {@link Schedule#run} describes. */
    protected abstract List<Bits> online(Computation computation, List<Bits> inputs);

    /** Returns how many of so many unprepared executions are prepared before they run. */
    protected int toPrepare(int missing) {
        return missing;
    }

    /** Spends so many records for good, lends them to the work, and then destroys them. */
    protected final <T> T spending(Computation computation, int count, Function<List<StoredRecord>, T> work) {
        List<StoredRecord> records = environment.store().spend(computation.digest(), count);
        try {
            return work.apply(records);
        } finally {
            records.forEach(StoredRecord::close);
        }
    }

    @Override
    public final int available(Computation computation) {
        return environment.store().available(computation.digest());
    }

    @Override
    public final List<Preparation> preprocessing(Computation computation, int executions, FixedInput fixed) {
        requireRoom(computation, executions);
        return List.of(Preparation.ofBatch(executions, () -> offline(computation, executions, fixed)));
    }

    @Override
    public final Series series(int executions) {
        return new Series(toPrepare(executions), USUAL_CALL);
    }

    @Override
    public final Schedule schedule(Computation computation, int executions) {
        return new Schedule() {
            @Override
            public List<Preparation> preparations(int left) {
                int due = toPrepare(left - available(computation));
                return due > 0 ? preprocessing(computation, due, FixedInput.NONE) : List.of();
            }

            @Override
            public int batchLimit() {
                return PreprocessingSession.this.batchLimit(computation);
            }

            @Override
            public List<Bits> run(List<Bits> inputs, HiddenWires hidden) {
                return online(computation, inputs);
            }
        };
    }
}
