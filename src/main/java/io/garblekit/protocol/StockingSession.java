package io.garblekit.protocol;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import java.util.List;

/**
 * A session that prepares material before any circuit is known, and can keep wires hidden between calls. Its {@link
 * #preprocess} builds from the stock, which must suffice.
 */
@Internal
public interface StockingSession extends Session {
    Stock stock();

    /** What must be generated before so many executions can be built. */
    Stock shortfall(Computation computation, int executions);

    /** Refuses an amount that cannot fit. It sends nothing. */
    void requireFeasible(Stock amount);

    /** The same for building, when so many calls of {@link #generate} share one bound. */
    void requireFeasible(Computation computation, int executions, long calls);

    /** The same for so many unprepared executions. */
    void requireFeasibleInLayers(Computation computation, int executions);

    /** Adds at least the amount. So many such calls together share one bound on cheating. */
    void generate(Stock amount, long calls, Runnable hearCall);

    /** How many executions are best prepared at a time; 0 if even one is better run in layers, unprepared. */
    int executionsPerSlab(Computation computation);

    /** The secret bytes that stand for a hidden wire. Zeros stand for a wire that is 0. */
    int hiddenWireBytes();

    /**
     * As {@link #compute(Computation, List, Runnable)}. If nothing is prepared, it takes one execution, and generates,
     * builds and evaluates it in layers.
     */
    List<Bits> compute(Computation computation, List<Bits> inputs, Extras extras, Runnable hearCall);

    /**
     * The hidden wires that go in, and room for those that come out, execution after execution.
     *
     * @param unprepared how many executions in layers share one bound on cheating
     */
    record Extras(Buffer hiddenInputs, Buffer hiddenOutputs, int unprepared) {}
}
