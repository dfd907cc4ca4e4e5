package io.garblekit.protocol.yao;

import io.garblekit.memory.Bits;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.WorkingMemory;
import java.util.List;

/** What both roles share: there is nothing to prepare. */
abstract class YaoSession implements Session {
    final Environment environment;
    private final WorkingMemory memory;

    YaoSession(Environment environment) {
        this.environment = environment;
        this.memory = new WorkingMemory(environment.store());
    }

    @Override
    public final void requireFeasible(Computation computation, int executions) {
        memory.require(
                Yao.peakBytes(computation, executions, environment.workers().threads()), 0);
    }

    @Override
    public final void preprocess(Computation computation, int executions, Runnable hearCall) {
        hearCall.run();
    }

    @Override
    public final List<Bits> compute(Computation computation, List<Bits> inputs, Runnable hearCall) {
        hearCall.run();
        return compute(computation, inputs);
    }

    abstract List<Bits> compute(Computation computation, List<Bits> inputs);

    @Override
    public final int available(Computation computation) {
        return Integer.MAX_VALUE;
    }

    @Override
    public final int batchLimit(Computation computation) {
        return Yao.batchLimit(computation);
    }
}
