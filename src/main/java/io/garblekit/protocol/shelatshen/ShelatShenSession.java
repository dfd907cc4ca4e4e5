package io.garblekit.protocol.shelatshen;

import io.garblekit.memory.Bits;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One role over one connection. There is nothing to prepare, and each execution has its own rounds. */
final class ShelatShenSession implements Session {
    private final Environment environment;
    private final Function<Computation, Design> designer;
    private final Role role;
    private final Map<String, Design> designs = new HashMap<>();

    private long executions;

    ShelatShenSession(Environment environment, Function<Computation, Design> designer, Role role) {
        this.environment = environment;
        this.designer = designer;
        this.role = role;
    }

    @Override
    public void requireFeasible(Computation computation, int count) {
        environment
                .store()
                .requireRoom(
                        0,
                        new Costs(designOf(computation))
                                .peakBytes(
                                        environment.role(),
                                        environment.workers().threads()));
    }

    @Override
    public void preprocess(Computation computation, int count, Runnable hearCall) {
        hearCall.run();
    }

    @Override
    public int available(Computation computation) {
        return Integer.MAX_VALUE;
    }

    @Override
    public int batchLimit(Computation computation) {
        return 1;
    }

    @Override
    public List<Bits> compute(Computation computation, List<Bits> inputs, Runnable hearCall) {
        hearCall.run();
        List<Bits> outputs = new ArrayList<>();
        for (Bits input : inputs) {
            Domain domain = environment.domain().child(computation.digest(), executions++);
            outputs.add(role.run(new Execution(environment, designOf(computation), domain), input));
        }
        return outputs;
    }

    @Override
    public void close() {
        role.close();
    }

    private Design designOf(Computation computation) {
        return designs.computeIfAbsent(computation.digest(), unused -> designer.apply(computation));
    }
}
