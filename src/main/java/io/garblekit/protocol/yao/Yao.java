package io.garblekit.protocol.yao;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Step;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.TableStream;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtExtensions;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Limits;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.Session;
import io.garblekit.protocol.WorkingMemory;
import io.garblekit.security.SemiHonest;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Yao's protocol, secure against semi-honest parties only. The tables are streamed, so memory follows the live wires and
 * not the gates. It has no offline phase, and an execution takes two messages.
 */
public final class Yao implements Protocol {
    static final int GARBLER = 0;
    static final int EVALUATOR = 1;
    static final Step HASH_KEY = new Step("yao/hash-key", "the gate hash's key");
    static final Step GARBLERS_LABELS = new Step("yao/garblers-labels", "the garbler's labels");
    static final Step TABLES = new Step("yao/tables", "garbled tables");
    static final Step DECODING = new Step("yao/decoding", "decoding bits");

    private static final int MAX_BATCH = 1024;
    private static final int MAX_BATCH_BITS = 1 << 20;

    private final OtExtension<? extends SemiHonest> ot;

    @Internal
    public Yao() {
        this(OtExtensions.iknp());
    }

    private Yao(OtExtension<? extends SemiHonest> ot) {
        this.ot = ot;
    }

    public Yao withOt(OtExtension<? extends SemiHonest> extension) {
        return new Yao(extension);
    }

    @Override
    public String name() {
        return "yao";
    }

    @Override
    public List<String> roles() {
        return List.of("garbler", "evaluator");
    }

    @Override
    public boolean preprocesses() {
        return false;
    }

    @Override
    public OptionalInt statisticalSecurity() {
        return OptionalInt.empty();
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of("ot", ot.name());
    }

    @Override
    @Internal
    public Plan plan(Computation computation, int executions, int threads) {
        CompiledCircuit circuit = computation.circuit().compiled();
        long transfers = computation.inputBits(EVALUATOR);
        long fromGarbler = circuit.ands() * Kernel.TABLE_BYTES
                + (1 + computation.inputBits(GARBLER) + 2 * transfers) * Buffer.BLOCK
                + Bits.bytesFor(circuit.outputBits());
        Limits.requireCountable((double) executions * (double) fromGarbler);
        long memory = peakBytes(computation, executions, threads);
        Plan.Cost online = new Plan.Cost(2, List.of(executions * fromGarbler, executions * transfers * Buffer.BLOCK));
        return new Plan(
                Map.of(), Map.of(), List.of(), Map.of("online", online), List.of(memory, memory), List.of(0L, 0L));
    }

    @Override
    @Internal
    public Session open(Environment environment) {
        Domain domain = environment.domain().child("yao OT");
        return environment.role() == GARBLER
                ? new YaoGarbler(environment, ot.sender(environment.channel(), environment.toolkit(), domain))
                : new YaoEvaluator(environment, ot.receiver(environment.channel(), environment.toolkit(), domain));
    }

    static long peakBytes(Computation computation, int executions, int threads) {
        CompiledCircuit circuit = computation.circuit().compiled();
        long together = Math.min(executions, batchLimit(computation));
        long copies = Math.min(together, (long) threads * Kernel.LANES);
        long labelsEach = circuit.slots() + 6L * circuit.inputBits() + circuit.outputBits();
        return WorkingMemory.inPool(copies * (labelsEach * Buffer.BLOCK + TableStream.CHUNK)
                + together * computation.inputBits(EVALUATOR) * Buffer.BLOCK);
    }

    static int batchLimit(Computation computation) {
        return computation.executionsWithin(MAX_BATCH_BITS, MAX_BATCH);
    }
}
