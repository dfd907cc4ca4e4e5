package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Bits;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.buckets.BucketSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One role over one connection. */
final class LindellRivaSession extends BucketSession<Design> {
    private final Environment environment;
    private final Security security;
    private final Role role;
    private final Map<Integer, Security.Sizes> sizes = new HashMap<>();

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
    protected long peakBytes(Design design, int executions) {
        return new Costs(design, sizesFor(executions))
                .peakBytes(environment.role(), environment.workers().threads());
    }

    @Override
    protected List<StoredRecord> offline(
            Design design, int executions, Domain domain, long firstSerial, Runnable hearCall) {
        hearCall.run();
        return role.offline(new Batch(design, sizesFor(executions), domain, firstSerial));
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

    private Security.Sizes sizesFor(int executions) {
        return sizes.computeIfAbsent(executions, security::sizes);
    }
}
