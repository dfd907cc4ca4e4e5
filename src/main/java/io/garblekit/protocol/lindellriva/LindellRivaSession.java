package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Bits;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the batches of a connection, and passes their records through the store. */
final class LindellRivaSession implements Session {
    private static final int MAX_BATCH = 64;
    private static final int MAX_BATCH_BITS = 1 << 15;

    private final Environment environment;
    private final Security security;
    private final Role role;
    private final Map<String, Design> designs = new HashMap<>();
    private final Map<Integer, Security.Sizes> sizes = new HashMap<>();
    private long prepared;

    LindellRivaSession(Environment environment, Security security, Role role) {
        this.environment = environment;
        this.security = security;
        this.role = role;
    }

    @Override
    public void requireFeasible(Computation computation, int executions) {
        environment
                .store()
                .requireRoom(new Costs(designOf(computation), sizesFor(executions)).peakBytes(environment.role()));
    }

    @Override
    public void preprocess(Computation computation, int executions) {
        Domain domain = environment.domain().child(computation.digest(), prepared);
        Batch batch = new Batch(designOf(computation), sizesFor(executions), domain, prepared);
        prepared += executions;
        environment.store().publish(computation.digest(), role.offline(batch));
    }

    @Override
    public int available(Computation computation) {
        return environment.store().available(computation.digest());
    }

    @Override
    public int batchLimit(Computation computation) {
        return computation.executionsWithin(MAX_BATCH_BITS, MAX_BATCH);
    }

    @Override
    public List<Bits> compute(Computation computation, List<Bits> inputs) {
        List<StoredRecord> records = environment.store().spend(computation.digest(), inputs.size());
        try {
            return role.online(designOf(computation), records, inputs);
        } finally {
            records.forEach(StoredRecord::close);
        }
    }

    @Override
    public void close() {
        role.close();
    }

    private Security.Sizes sizesFor(int executions) {
        return sizes.computeIfAbsent(executions, security::sizes);
    }

    private Design designOf(Computation computation) {
        return designs.computeIfAbsent(
                computation.digest(), unused -> Design.of(computation, security, environment.toolkit()));
    }
}
