package io.garblekit.protocol.lego;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.XorCode;
import io.garblekit.commitment.XorCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.RecordStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one party has for a whole connection: the commitments, Δ, and the stock. */
final class PartyState implements AutoCloseable {
    private final Environment environment;
    private final XorCommitments commitments;
    private final Arena arena;
    private final Buffer delta;
    private final Buffer hashKey;
    private @Nullable StockStore stock;
    private long numbersUsed;
    private long nextSerial;

    PartyState(Environment environment, XorCommitments commitments) {
        this.environment = environment;
        this.commitments = commitments;
        this.arena = environment.toolkit().arena();
        this.delta = arena.take(commitments.code().itemBytes());
        this.hashKey =
                arena.copyOf(environment.domain().child("lego hash key").tag()).slice(0, Buffer.BLOCK);

        this.nextSerial = environment.firstSerial();
    }

    /** Takes up the stored Δ, or else commits to a new one. */
    void adoptOrChooseDelta(Optional<StoredSetup> stored, Runnable chooseDelta) {
        StoredSetup.Name name;
        if (stored.isPresent()) {
            delta.copyFrom(stored.get().delta());
            name = stored.get().name();
        } else {
            commit(delta);
            chooseDelta.run();
            name = StoredSetup.create(store(), toolkit(), delta, commitments);
        }
        stock = StockStore.open(store(), 3L * Trays.GATES * code().itemBytes(), name);
    }

    Environment environment() {
        return environment;
    }

    Toolkit toolkit() {
        return environment.toolkit();
    }

    Channel channel() {
        return environment.channel();
    }

    RecordStore store() {
        return environment.store();
    }

    XorCommitments commitments() {
        return commitments;
    }

    XorCode code() {
        return commitments.code();
    }

    /** Returns the commitment to Δ. */
    Buffer delta() {
        return delta;
    }

    Buffer hashKey() {
        return hashKey;
    }

    StockStore stock() {
        return requireNonNull(stock);
    }

    /** Sets aside so many numbers of components, and returns the first. */
    long number(int count) {
        numbersUsed += count;
        return numbersUsed - count;
    }

    /** Numbers an execution. */
    long serial() {
        return nextSerial++;
    }

    void commit(Buffer items) {
        commitments.commit(items, tasks("committing"));
    }

    void openBatch(String stage, int tasks, XorCommitments.Source source) {
        commitments.openBatch(tasks, source, tasks(stage));
    }

    @Override
    public void close() {
        commitments.close();
        arena.close();
    }

    private XorCommitments.Tasks tasks(String stage) {
        return (count, task) -> environment.workers().forEach(stage, count, task::accept);
    }
}
