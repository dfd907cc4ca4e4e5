package io.garblekit.protocol.threeparty;

import io.garblekit.commitment.CommitmentScheme;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.FixedInput;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.WorkingMemory;
import io.garblekit.security.InvalidInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One role over its two connections. It uses precomputed circuits while there are any, and otherwise streams. */
final class ThreePartySession implements Session {
    /** The evaluator's call, the garblers' exchange, and the circuits. No one channel sees all three. */
    static final int GARBLING_ROUNDS = 3;

    private final Environment environment;
    private final CommitmentScheme scheme;
    private final boolean hashing;

    /** For each computation, what a garbler has fixed of each precomputed execution, oldest first. */
    private final Map<String, Deque<FixedInput>> fixedInputs = new HashMap<>();

    private final WorkingMemory memory;
    private long circuits;

    ThreePartySession(Environment environment, CommitmentScheme scheme, boolean hashing) {
        this.environment = environment;
        this.scheme = scheme;
        this.hashing = hashing;
        this.memory = new WorkingMemory(environment.store());
    }

    @Override
    public void requireFeasible(Computation computation, int executions) {
        Costs costs = new Costs(designOf(computation));
        memory.require(workingBytes(costs, executions), costs.storageBytes(environment.role(), executions));
    }

    @Override
    public void preprocess(Computation computation, int executions, Runnable hearCall) {
        preprocess(computation, executions, FixedInput.NONE, hearCall);
    }

    @Override
    public void preprocess(Computation computation, int executions, FixedInput fixed, Runnable hearCall) {
        Batch batch = newBatch(computation, true, executions);
        List<StoredRecord> records = inRounds(
                GARBLING_ROUNDS,
                hearCall,
                () -> evaluates()
                        ? new PrecomputingEvaluator(batch).offline()
                        : new PrecomputingGarbler(batch).offline(fixed));
        environment.store().publish(computation.digest(), records);
        fixedOf(computation).addAll(Collections.nCopies(executions, evaluates() ? FixedInput.NONE : fixed));
    }

    @Override
    public void requireAsFixed(Computation computation, List<Bits> inputs) {
        Iterator<FixedInput> fixed = fixedOf(computation).iterator();
        for (Bits input : inputs) {
            if (fixed.hasNext() && !fixed.next().allows(input)) {
                throw new InvalidInputException(
                        "an input differs from the value that was fixed for it in preprocessing");
            }
        }
    }

    @Override
    public int available(Computation computation) {
        return environment.store().available(computation.digest());
    }

    @Override
    public int batchLimit(Computation computation) {
        Design design = designOf(computation);
        int limit = design.batchLimit();
        memory.require(workingBytes(new Costs(design), limit), 0);
        int stocked = available(computation);
        return stocked > 0 ? Math.min(stocked, limit) : limit;
    }

    @Override
    public List<Bits> compute(Computation computation, List<Bits> inputs, Runnable hearCall) {
        return available(computation) > 0
                ? finish(computation, inputs, hearCall)
                : stream(computation, inputs, hearCall);
    }

    @Override
    public void close() {
        fixedInputs.clear();
    }

    private List<Bits> stream(Computation computation, List<Bits> inputs, Runnable hearCall) {
        Batch batch = newBatch(computation, false, inputs.size());
        return inRounds(
                GARBLING_ROUNDS + new Costs(batch.design()).outputRounds(),
                hearCall,
                () -> evaluates() ? new Evaluator(batch).stream(inputs) : new Garbler(batch).stream(inputs));
    }

    private List<Bits> finish(Computation computation, List<Bits> inputs, Runnable hearCall) {
        List<StoredRecord> records = environment.store().spend(computation.digest(), inputs.size());
        try (Arena arena = environment.toolkit().arena()) {
            records.forEach(spent -> fixedOf(computation).removeFirst());
            // Both kinds of record start with their serial number.
            long firstSerial = records.get(0).read(0, arena.take(Long.BYTES)).getLong(0);
            Batch batch = new Batch(environment, designOf(computation), scheme, true, firstSerial, inputs.size());
            hearCall.run();
            return evaluates()
                    ? new PrecomputingEvaluator(batch).online(records, inputs)
                    : new PrecomputingGarbler(batch).online(records, inputs);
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
        circuits += size;
        return new Batch(environment, designOf(computation), scheme, precomputed, circuits - size, size);
    }

    private long workingBytes(Costs costs, int executions) {
        return costs.workingBytes(environment.role(), environment.workers().threads(), executions);
    }

    private Design designOf(Computation computation) {
        return new Design(computation, scheme.commitmentBytes(), hashing);
    }

    private Deque<FixedInput> fixedOf(Computation computation) {
        return fixedInputs.computeIfAbsent(computation.digest(), unused -> new ArrayDeque<>());
    }

    private boolean evaluates() {
        return environment.role() == ThreeParty.EVALUATOR;
    }
}
