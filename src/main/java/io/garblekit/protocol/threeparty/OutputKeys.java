package io.garblekit.protocol.threeparty;

import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A garbler's decoding information d for a batch, which it never sends: the labels of its own output wires. */
final class OutputKeys {
    private final Batch batch;
    private final int bytes;
    private final Buffer zeros;
    private final Buffer deltas;

    OutputKeys(Batch batch, Arena arena) {
        this.batch = batch;
        this.bytes = batch.layout().outputBits(batch.role()) * Buffer.BLOCK;
        this.zeros = arena.take(batch.size(), bytes);
        this.deltas = arena.blocks(batch.size());
    }

    void put(int execution, Buffer ownZeros, Buffer delta) {
        zeros.item(execution, bytes).copyFrom(ownZeros);
        deltas.item(execution, Buffer.BLOCK).copyFrom(delta);
    }

    void putAll(List<Integer> executions, List<Buffer> ownZeros, List<SeededCircuit> circuits) {
        for (int lane = 0; lane < executions.size(); lane++) {
            put(executions.get(lane), ownZeros.get(lane), circuits.get(lane).delta());
        }
    }

    /** Step 6. The evaluator knows one label of each wire, and cannot guess a whole other one. */
    List<Bits> receiveAndDecode() {
        if (bytes == 0) {
            return Collections.nCopies(batch.size(), Bits.zeros(0));
        }
        HalfGates garbling = batch.garbling();
        try (Arena arena = batch.toolkit().arena()) {
            Buffer all = batch.environment()
                    .channelTo(ThreeParty.EVALUATOR)
                    .receive(Steps.OUTPUT_LABELS, arena.take(zeros.size()));
            List<Bits> outputs = new ArrayList<>();
            for (int execution = 0; execution < batch.size(); execution++) {
                WireLabels wires = new WireLabels(zeros.item(execution, bytes), deltas.item(execution, Buffer.BLOCK));
                Buffer labels = all.item(execution, bytes);
                Bits output = garbling.decode(labels, garbling.decoding(wires));
                CheatingException.unless(
                        garbling.encode(wires, output, arena).contentEquals(labels),
                        "the evaluator forged an output label");
                outputs.add(output);
            }
            return outputs;
        }
    }
}
