package io.garblekit.protocol.yao;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.Chunk;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.HalfGates;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.common.Limits;
import io.garblekit.protocol.common.WorkingMemory;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StreamingSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the garbler and the evaluator share: their steps, and the sizes of a batch. */
abstract class YaoSession extends StreamingSession {
    static final int GARBLER = 0;
    static final int EVALUATOR = 1;

    static final Step SEED = new Step("yao/seed", "the seed of the garbler's labels");
    static final Step TABLES = new Step("yao/tables", "garbled tables");
    static final Step DECODING = new Step("yao/decoding", "decoding bits");

    interface LaneTask {
        void run(Packing.Lanes lanes, Channel channel, Arena arena);
    }

    private static final int MAX_BATCH = 1024;
    private static final int MAX_BATCH_BITS = 1 << 20;

    final Environment environment;
    private final Domain seedDomain;
    private final Map<String, Packing> packings = new HashMap<>();

    YaoSession(Environment environment) {
        this.environment = environment;
        this.seedDomain = environment.domain().child("yao seed");
    }

    static long peakBytes(Computation computation, int executions, int threads) {
        CompiledCircuit circuit = computation.circuit().compiled();
        long together = Math.min(executions, computation.executionsWithin(MAX_BATCH_BITS, MAX_BATCH));
        long underWay = Math.min(
                together, (long) threads * GateKernel.LANES * new Packing(computation.circuit()).mostInOneCopy());
        long labelsEach = circuit.slots() + 6L * circuit.inputBits() + circuit.outputBits();
        return WorkingMemory.inPool(underWay * (labelsEach * Buffer.BLOCK + Chunk.largest(circuit))
                + together * computation.inputBits(EVALUATOR) * Buffer.BLOCK);
    }

    /** Returns what the garbler sends for so many executions. */
    static long garblersBytes(Computation computation, int executions) {
        Packing packing = new Packing(computation.circuit());
        int together = computation.executionsWithin(MAX_BATCH_BITS, MAX_BATCH);
        long fullBatches = executions / together;
        long copies = fullBatches * packing.copiesFor(together) + packing.copiesFor(executions % together);
        double each = HalfGates.tableBytes(computation.circuit().compiled())
                + (double) computation.inputBits(EVALUATOR) * Buffer.BLOCK
                + computation.outputBits() / (double) Byte.SIZE;
        return Limits.requireCountable(Math.ceil(executions * each + copies * Buffer.BLOCK));
    }

    /** Runs each set of lanes of so many executions as a task. */
    final void forEachLanes(Computation computation, int executions, LaneTask work) {
        List<Packing.Lanes> tasks = packings.computeIfAbsent(
                        computation.digest(), unused -> new Packing(computation.circuit()))
                .deal(executions);
        environment.workers().forEach(tasks.size(), (task, channel) -> {
            try (Arena arena = environment.toolkit().arena()) {
                work.run(tasks.get(task), channel, arena);
            }
        });
    }

    /** Returns a copy's hash key and the labels of the garbler's actual input. Both are random and public, so a seed stands for them. */
    final GarbledInput expand(Buffer seed, int garblerBits, Arena arena) {
        Cursor stream = environment
                .toolkit()
                .prg(seedDomain, seed, arena)
                .take(0, (1 + garblerBits) * Buffer.BLOCK, arena)
                .cursor();
        return new GarbledInput(stream.next(Buffer.BLOCK), stream.rest());
    }

    @Override
    protected final void requireRoom(Computation computation, int executions) {
        environment
                .store()
                .requireRoom(
                        0,
                        peakBytes(computation, executions, environment.workers().threads()));
    }

    @Override
    protected final int batchLimit(Computation computation) {
        return computation.executionsWithin(MAX_BATCH_BITS, MAX_BATCH);
    }
}
