package io.garblekit.protocol.threeparty;

import io.garblekit.commitment.CommitmentScheme;
import io.garblekit.commitment.HashCommitments;
import io.garblekit.commitment.NaorCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.FixedInput;
import io.garblekit.protocol.Session;
import io.garblekit.security.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One role over its two connections. It uses precomputed circuits while there are any, and otherwise streams. */
final class ThreePartySession implements Session {
    /** The evaluator's call, the garblers' exchange, and their circuits or openings. No one channel sees all three. */
    static final int ROUNDS = 3;

    private final Environment environment;
    private final byte[] commonString;
    private final CommitmentScheme scheme;
    private final boolean hashing;

    /** Those of stored batches, by their common strings. */
    private final Map<String, CommitmentScheme> earlierSchemes = new HashMap<>();

    private long nextSerial;

    /** With hash commitments if the common string is empty, or else with Naor's. */
    ThreePartySession(Environment environment, byte[] commonString, boolean hashing) {
        this.environment = environment;
        this.commonString = commonString;
        this.scheme = newScheme(commonString);
        this.hashing = hashing;

        this.nextSerial = environment.firstSerial();
    }

    @Override
    public void requireFeasible(Computation computation, int executions) {
        Costs costs = new Costs(designOf(computation));
        environment
                .store()
                .requireRoom(costs.storageBytes(environment.role(), executions), workingBytes(costs, executions));
    }

    @Override
    public void preprocess(Computation computation, int executions, Runnable hearCall) {
        preprocess(computation, executions, FixedInput.NONE, hearCall);
    }

    @Override
    public void preprocess(Computation computation, int executions, FixedInput fixed, Runnable hearCall) {
        Batch batch = newBatch(computation, true, executions);
        List<StoredRecord> records = inRounds(
                ROUNDS,
                hearCall,
                () -> evaluates()
                        ? new PrecomputingEvaluator(batch).offline()
                        : new PrecomputingGarbler(batch).offline(fixed));
        try (Arena arena = environment.toolkit().arena()) {
            BatchNote note = new BatchNote(environment.domain(), commonString, evaluates() ? FixedInput.NONE : fixed);
            environment.store().publish(computation.digest(), note.toBytes(arena), records);
        }
    }

    @Override
    public boolean fitsWhatWasFixed(Computation computation, List<Bits> inputs) {
        Iterator<RecordStore.Remainder> batches = batchesOf(computation).iterator();
        for (int checked = 0; checked < inputs.size() && batches.hasNext(); ) {
            RecordStore.Remainder batch = batches.next();
            int end = (int) Math.min(inputs.size(), (long) checked + batch.records());
            if (!inputs.subList(checked, end).stream()
                    .allMatch(BatchNote.read(batch.note()).fixed()::allows)) {
                return false;
            }
            checked = end;
        }
        return true;
    }

    @Override
    public int available(Computation computation) {
        return environment.store().available(computation.digest());
    }

    @Override
    public int batchLimit(Computation computation) {
        int limit = designOf(computation).batchLimit();
        List<RecordStore.Remainder> stocked = batchesOf(computation);
        return stocked.isEmpty() ? limit : Math.min(stocked.get(0).records(), limit);
    }

    @Override
    public List<Bits> compute(Computation computation, List<Bits> inputs, Runnable hearCall) {
        environment.store().requireRoom(0, workingBytes(new Costs(designOf(computation)), inputs.size()));
        return available(computation) > 0
                ? finish(computation, inputs, hearCall)
                : stream(computation, inputs, hearCall);
    }

    @Override
    public void close() {
        earlierSchemes.clear();
    }

    private List<Bits> stream(Computation computation, List<Bits> inputs, Runnable hearCall) {
        Batch batch = newBatch(computation, false, inputs.size());
        return inRounds(
                new Costs(batch.design()).onlineRounds(),
                hearCall,
                () -> evaluates() ? new Evaluator(batch).stream(inputs) : new Garbler(batch).stream(inputs));
    }

    private List<Bits> finish(Computation computation, List<Bits> inputs, Runnable hearCall) {
        RecordStore.Remainder oldest = batchesOf(computation).get(0);
        StoreException.requirePrepared(inputs.size(), oldest.records());
        BatchNote note = BatchNote.read(oldest.note());
        List<StoredRecord> records = environment.store().spend(computation.digest(), inputs.size());
        try (Arena arena = environment.toolkit().arena()) {
            // Both kinds of record start with their serial number.
            long firstSerial = records.get(0).read(0, arena.take(Long.BYTES)).getLong(0);
            Batch batch = new Batch(
                    environment.withDomain(note.connection()),
                    designOf(computation),
                    schemeOf(note),
                    true,
                    firstSerial,
                    inputs.size());
            return inRounds(
                    new Costs(batch.design()).onlineRounds(),
                    hearCall,
                    () -> evaluates()
                            ? new PrecomputingEvaluator(batch).online(records, inputs)
                            : new PrecomputingGarbler(batch).online(records, inputs));
        } finally {
            records.forEach(StoredRecord::close);
        }
    }

    private <T> List<T> inRounds(int rounds, Runnable hearCall, Supplier<List<T>> work) {
        List<T> results = new ArrayList<>();
        environment.channel().simultaneously(rounds, () -> {
            hearCall.run();
            results.addAll(work.get());
        });
        return results;
    }

    private Batch newBatch(Computation computation, boolean precomputed, int size) {
        nextSerial += size;
        return new Batch(environment, designOf(computation), scheme, precomputed, nextSerial - size, size);
    }

    private long workingBytes(Costs costs, int executions) {
        return costs.workingBytes(environment.role(), environment.workers().threads(), executions);
    }

    private Design designOf(Computation computation) {
        return new Design(computation, scheme.commitmentBytes(), hashing);
    }

    private List<RecordStore.Remainder> batchesOf(Computation computation) {
        return environment.store().batches(computation.digest());
    }

    private CommitmentScheme schemeOf(BatchNote note) {
        return Arrays.equals(note.commonString(), commonString)
                ? scheme
                : earlierSchemes.computeIfAbsent(
                        HexFormat.of().formatHex(note.commonString()), unused -> newScheme(note.commonString()));
    }

    private CommitmentScheme newScheme(byte[] common) {
        return common.length == 0
                ? new HashCommitments(environment.toolkit())
                : new NaorCommitments(environment.toolkit(), Buffer.copyOf(common));
    }

    private boolean evaluates() {
        return environment.role() == ThreeParty.EVALUATOR;
    }
}
