package io.garblekit.protocol.yao;

import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Session;

/** What both roles share: there is nothing to prepare. */
abstract class YaoSession implements Session {
    @Override
    public final void requireFeasible(Computation computation, int executions) {}

    @Override
    public final void preprocess(Computation computation, int executions) {}

    @Override
    public final int available(Computation computation) {
        return Integer.MAX_VALUE;
    }

    @Override
    public final int batchLimit(Computation computation) {
        return Yao.batchLimit(computation);
    }
}
