package io.garblekit.protocol.threeparty;

import io.garblekit.commitment.CommitmentScheme;
import io.garblekit.commitment.HashCommitments;
import io.garblekit.commitment.NaorCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.protocol.spi.PreprocessingSession;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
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
final class ThreePartySession extends PreprocessingSession {
    /** The evaluator's call, the garblers' exchange, and their circuits or openings. No one channel sees all three. */
    static final int ROUNDS = 3;

    private final byte[] commonString;
    private final CommitmentScheme scheme;
    private final TagKeys tagKeys;
    private final boolean hashing;
    private final boolean precomputes;

    /** Holds the schemes of stored batches, by their common strings. */
    private final Map<String, CommitmentScheme> earlierSchemes = new HashMap<>();

    private long nextSerial;

    /** It uses hash commitments if the common string is empty, or else Naor's. */
    ThreePartySession(Environment environment, byte[] commonString, boolean hashing, boolean precomputes) {
        super(environment);
        this.commonString = commonString;
        this.scheme = newScheme(commonString);
        this.hashing = hashing;
        this.precomputes = precomputes;

        this.nextSerial = environment.firstSerial();
        this.tagKeys = TagKeys.deal(environment);
    }

    @Override
    protected void requireRoom(Computation computation, int executions) {
        Costs costs = new Costs(layoutOf(computation));
        environment
                .store()
                .requireRoom(costs.storageBytes(environment.role(), executions), workingBytes(costs, executions));
    }

    @Override
    protected int toPrepare(int missing) {
        return precomputes ? missing : 0;
    }

    @Override
    protected void offline(Computation computation, int executions, FixedInput fixed) {
        Batch batch = newBatch(computation, true, executions);
        List<StoredRecord> records = inRounds(
                ROUNDS,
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
    protected int batchLimit(Computation computation) {
        int limit = layoutOf(computation).batchLimit();
        List<RecordStore.Remainder> stocked = batchesOf(computation);
        return stocked.isEmpty() ? limit : Math.min(stocked.get(0).records(), limit);
    }

    @Override
    protected List<Bits> online(Computation computation, List<Bits> inputs) {
        environment.store().requireRoom(0, workingBytes(new Costs(layoutOf(computation)), inputs.size()));
        return available(computation) > 0 ? finish(computation, inputs) : stream(computation, inputs);
    }

    @Override
    public void close() {
        tagKeys.close();
    }

    private List<Bits> stream(Computation computation, List<Bits> inputs) {
        Batch batch = newBatch(computation, false, inputs.size());
        return inRounds(
                new Costs(batch.layout()).onlineRounds(),
                () -> evaluates() ? new Evaluator(batch).stream(inputs) : new Garbler(batch).stream(inputs));
    }

    private List<Bits> finish(Computation computation, List<Bits> inputs) {
        RecordStore.Remainder oldest = batchesOf(computation).get(0);
        StoreException.requirePrepared(inputs.size(), oldest.records());
        BatchNote note = BatchNote.read(oldest.note());
        return spending(computation, inputs.size(), records -> {
            Batch batch = new Batch(
                    environment.withDomain(note.connection()),
                    layoutOf(computation),
                    schemeOf(note),
                    tagKeys,
                    true,
                    serialOf(records.get(0)),
                    inputs.size());
            return inRounds(
                    new Costs(batch.layout()).onlineRounds(),
                    () -> evaluates()
                            ? new PrecomputingEvaluator(batch).online(records, inputs)
                            : new PrecomputingGarbler(batch).online(records, inputs));
        });
    }

    /** Both kinds of record start with their serial number. */
    private long serialOf(StoredRecord record) {
        try (Arena arena = environment.toolkit().arena()) {
            return record.read(0, arena.take(Long.BYTES)).getLong(0);
        }
    }

    /** Declares the rounds for the report. A garbler has had the first one already, with the call's header. */
    private <T> List<T> inRounds(int rounds, Supplier<List<T>> work) {
        List<T> results = new ArrayList<>();
        environment.channel().simultaneously(evaluates() ? rounds : rounds - 1, () -> results.addAll(work.get()));
        return results;
    }

    private Batch newBatch(Computation computation, boolean precomputed, int size) {
        nextSerial += size;
        return new Batch(environment, layoutOf(computation), scheme, tagKeys, precomputed, nextSerial - size, size);
    }

    private long workingBytes(Costs costs, int executions) {
        return costs.workingBytes(environment.role(), environment.workers().threads(), executions);
    }

    private Layout layoutOf(Computation computation) {
        return new Layout(computation, scheme.commitmentBytes(), hashing);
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
