package io.garblekit.protocol.yao;

import io.garblekit.channel.Step;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.TableStream;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.common.WorkingMemory;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StreamingSession;

/** What the garbler and the evaluator share: their steps, and the sizes of a batch. */
abstract class YaoSession extends StreamingSession {
    static final int GARBLER = 0;
    static final int EVALUATOR = 1;

    static final Step HASH_KEY = new Step("yao/hash-key", "the gate hash's key");
    static final Step GARBLERS_LABELS = new Step("yao/garblers-labels", "the garbler's labels");
    static final Step TABLES = new Step("yao/tables", "garbled tables");
    static final Step DECODING = new Step("yao/decoding", "decoding bits");

    private static final int MAX_BATCH = 1024;
    private static final int MAX_BATCH_BITS = 1 << 20;

    final Environment environment;

    YaoSession(Environment environment) {
        this.environment = environment;
    }

    static long peakBytes(Computation computation, int executions, int threads) {
        CompiledCircuit circuit = computation.circuit().compiled();
        long together = Math.min(executions, computation.executionsWithin(MAX_BATCH_BITS, MAX_BATCH));
        long copies = Math.min(together, (long) threads * GateKernel.LANES);
        long labelsEach = circuit.slots() + 6L * circuit.inputBits() + circuit.outputBits();
        return WorkingMemory.inPool(copies * (labelsEach * Buffer.BLOCK + TableStream.CHUNK)
                + together * computation.inputBits(EVALUATOR) * Buffer.BLOCK);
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
