package io.garblekit.protocol.buckets;

import io.garblekit.memory.Bits;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Limits;
import io.garblekit.protocol.Margin;
import io.garblekit.protocol.Session;
import io.garblekit.security.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Numbers the batches of a connection, and passes their records through the store.
 *
 * @param <D> what the protocol derives from a computation, once
 */
public abstract class BucketSession<D> implements Session {
    private final Environment environment;
    private final Map<String, D> designs = new HashMap<>();
    private long nextSerial;
    private int marginWithRoom;
    private String currentQueue = "";
    private int leftInCurrentBatch;

    protected BucketSession(Environment environment) {
        this.environment = environment;
        this.nextSerial = environment.firstSerial();
    }

    protected abstract D design(Computation computation);

    /** Whether this party checks the other's circuits, and so asks for a margin. */
    protected abstract boolean checks();

    protected abstract long peakBytes(D design, int executions, int margin);

    /** Returns one record for each execution, numbered from {@code firstSerial}. */
    protected abstract List<StoredRecord> offline(
            D design, int executions, Domain domain, long firstSerial, Runnable hearCall);

    protected abstract List<Bits> online(D design, List<StoredRecord> records, List<Bits> inputs, Runnable hearCall);

    @Override
    public final void requireFeasible(Computation computation, int executions) {
        marginWithRoom = checks() ? environment.challenges().nextMargin() : 0;
        environment.store().requireRoom(peakBytes(designOf(computation), executions, marginWithRoom), 0);
    }

    @Override
    public final void preprocess(Computation computation, int executions, Runnable hearCall) {
        long firstSerial = nextSerial;
        nextSerial += executions;
        Domain domain = environment.domain().child(computation.digest(), firstSerial);
        List<StoredRecord> records = offline(designOf(computation), executions, domain, firstSerial, hearCall);
        environment.store().publish(computation.digest(), records);
    }

    @Override
    public final int available(Computation computation) {
        return environment.store().available(computation.digest());
    }

    @Override
    public final int batchLimit(Computation computation) {
        return Limits.onlineAtOnce(computation);
    }

    @Override
    public final List<Bits> compute(Computation computation, List<Bits> inputs, Runnable hearCall) {
        currentQueue = computation.digest();
        leftInCurrentBatch = leftInBatchAfter(inputs.size());
        List<StoredRecord> records = environment.store().spend(currentQueue, inputs.size());
        try {
            return online(designOf(computation), records, inputs, hearCall);
        } finally {
            records.forEach(StoredRecord::close);
        }
    }

    /** The margin that the parties agree on may be larger than the one that was expected. */
    protected final void requireRoom(D design, int executions, Margin margin) {
        if (margin.bits() > marginWithRoom) {
            environment.store().requireRoom(peakBytes(design, executions, margin.bits()), 0);
        }
    }

    /** Spends the rest of the batch that the running call's last execution is from. Its others are from earlier batches. */
    protected final void destroyCurrentBatch(Throwable cause) {
        try {
            environment.store().spend(currentQueue, leftInCurrentBatch).forEach(StoredRecord::close);
        } catch (StoreException e) {
            cause.addSuppressed(e);
        }
    }

    private int leftInBatchAfter(int spent) {
        int end = 0;
        for (RecordStore.Remainder batch : environment.store().batches(currentQueue)) {
            end += batch.records();
            if (end >= spent) {
                return end - spent;
            }
        }
        return 0;
    }

    private D designOf(Computation computation) {
        return designs.computeIfAbsent(computation.digest(), unused -> design(computation));
    }
}
