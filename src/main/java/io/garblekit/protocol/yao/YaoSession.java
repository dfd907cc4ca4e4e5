package io.garblekit.protocol.yao;

import io.garblekit.memory.Bits;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Session;
import java.util.List;

/** What both roles share: there is nothing to prepare. */
abstract class YaoSession implements Session {
    final Environment environment;

    YaoSession(Environment environment) {
        this.environment = environment;
    }

    @Override
    public final void requireFeasible(Computation computation, int executions) {
        environment
                .store()
                .requireRoom(
                        0,
                        Yao.peakBytes(
                                computation, executions, environment.workers().threads()));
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
