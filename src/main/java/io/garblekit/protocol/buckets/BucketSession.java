package io.garblekit.protocol.buckets;

import io.garblekit.primitive.Domain;
import io.garblekit.protocol.common.Limits;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.protocol.spi.PreprocessingSession;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the batches of a protocol with buckets, and passes their records through the store. L is a computation's layout. */
public abstract class BucketSession<L> extends PreprocessingSession {
    private final Map<String, L> layouts = new HashMap<>();
    private long nextSerial;

    protected BucketSession(Environment environment) {
        super(environment);
        this.nextSerial = environment.firstSerial();
    }

    protected abstract L newLayout(Computation computation);

    /** Returns whether this party checks the other's circuits, and so asks for a margin. */
    protected abstract boolean checksPeersCircuits();

    protected abstract long peakBytes(L layout, int executions, int margin);

    /** Runs the offline phase, and returns one record for each execution, numbered from {@code firstSerial}. */
    protected abstract List<StoredRecord> makeRecords(L layout, int executions, Domain domain, long firstSerial);

    @Override
    protected final void requireRoom(Computation computation, int executions) {
        int margin = checksPeersCircuits() ? environment.challenges().nextMargin() : 0;
        environment.store().requireRoom(peakBytes(layoutOf(computation), executions, margin), 0);
    }

    @Override
    protected final void offline(Computation computation, int executions, FixedInput fixed) {
        long firstSerial = nextSerial;
        nextSerial += executions;
        Domain domain = environment.domain().child(computation.digest(), firstSerial);
        List<StoredRecord> records = makeRecords(layoutOf(computation), executions, domain, firstSerial);
        environment.store().publish(computation.digest(), records);
    }

    @Override
    protected final int batchLimit(Computation computation) {
        return Limits.onlineAtOnce(computation);
    }

    /** The margin that the parties have agreed on may be larger than the one for which room was reserved. */
    protected final void requireRoomWith(Margin margin, L layout, int executions) {
        if (margin.bits() > 0) {
            environment.store().requireRoom(peakBytes(layout, executions, margin.bits()), 0);
        }
    }

    protected final L layoutOf(Computation computation) {
        return layouts.computeIfAbsent(computation.digest(), unused -> newLayout(computation));
    }
}
