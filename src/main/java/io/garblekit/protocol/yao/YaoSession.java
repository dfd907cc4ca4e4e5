package io.garblekit.protocol.yao;

import io.garblekit.memory.Bits;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Session;
import java.util.List;

/** What both roles share: there is nothing to prepare. */
abstract class YaoSession implements Session {
    @Override
    public final void requireFeasible(Computation computation, int executions) {}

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
