package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Bits;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Margin;
import io.garblekit.protocol.buckets.BucketSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One role over one connection. */
final class LindellRivaSession extends BucketSession<Design> {
    private final Environment environment;
    private final Security security;
    private final Role role;
    private final Map<List<Integer>, Security.Sizes> sizes = new HashMap<>();

    LindellRivaSession(Environment environment, Security security, Role role) {
        super(environment);
        this.environment = environment;
        this.security = security;
        this.role = role;
    }

    @Override
    protected Design design(Computation computation) {
        return Design.of(computation, security, environment.toolkit());
    }

    @Override
    protected boolean checks() {
        return environment.role() == LindellRiva.EVALUATOR;
    }

    @Override
    protected long peakBytes(Design design, int executions, int margin) {
        return new Costs(design.withMargin(margin, environment.toolkit()), sizesFor(executions, margin))
                .peakBytes(environment.role(), environment.workers().threads());
    }

    @Override
    protected List<StoredRecord> offline(
            Design design, int executions, Domain domain, long firstSerial, Runnable hearCall) {
        hearCall.run();
        try (Margin margin = checks() ? Margin.ask(environment) : Margin.accept(environment)) {
            requireRoom(design, executions, margin);
            Design raised = design.withMargin(margin.bits(), environment.toolkit());
            return role.offline(new Batch(raised, sizesFor(executions, margin.bits()), domain, firstSerial), margin);
        }
    }

    @Override
    protected List<Bits> online(Design design, List<StoredRecord> records, List<Bits> inputs, Runnable hearCall) {
        hearCall.run();
        return role.online(design, records, inputs);
    }

    @Override
    public void close() {
        role.close();
    }

    private Security.Sizes sizesFor(int executions, int margin) {
        return sizes.computeIfAbsent(
                List.of(executions, margin),
                unused -> security.withMargin(margin).sizes(executions));
    }
}
