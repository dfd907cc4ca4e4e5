package io.garblekit.protocol.shelatshen;

import io.garblekit.channel.Channel;
import io.garblekit.cointoss.BlumCoinToss;
import io.garblekit.cointoss.CoinToss;
import io.garblekit.garbling.Chunk;
import io.garblekit.garbling.HalfGates;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.MatrixHash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.Workers;
import io.garblekit.security.Malicious;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** What both roles know of one execution. */
record Execution(Environment environment, Layout layout, Domain domain) {
    Toolkit toolkit() {
        return environment.toolkit();
    }

    Channel channel() {
        return environment.channel();
    }

    Workers workers() {
        return environment.workers();
    }

    HalfGates garbling() {
        return environment.garbling();
    }

    List<Integer> allCircuits() {
        return IntStream.range(0, layout.circuits()).boxed().toList();
    }

    /** Work on one circuit, with a substream and memory of its own. */
    interface CircuitTask {
        void run(int circuit, Channel substream, Arena arena);
    }

    /** Runs on all threads. A peer that takes part must list the same circuits. */
    void forEachCircuit(List<Integer> circuits, CircuitTask task) {
        workers().forEach(circuits.size(), (index, substream) -> {
            try (Arena arena = toolkit().arena()) {
                task.run(circuits.get(index), substream, arena);
            }
        });
    }

    /** Step 5: H comes from a coin toss, which must follow the commitments to the garbler's input. */
    MatrixHash tossInputHash(Arena arena) {
        CoinToss<Malicious> toss = new BlumCoinToss(toolkit());
        Domain purpose = domain.child("input hash");
        byte[] seed = environment.role() == ShelatShen.GARBLER
                ? toss.lead(channel(), purpose, Buffer.BLOCK)
                : toss.follow(channel(), purpose, Buffer.BLOCK);
        return new MatrixHash(toolkit(), purpose, arena.copyOf(seed), layout.garblerBits(), arena);
    }

    /** Visits the circuit's chunks, and reports the progress. */
    void forEachChunk(String stage, Consumer<Chunk> visitor) {
        Chunk.forEach(layout.circuit(), chunk -> {
            visitor.accept(chunk);
            if (chunk.bytes() > 0) {
                workers()
                        .report(
                                stage,
                                (chunk.offset() + chunk.bytes()) / GateKernel.TABLE_BYTES,
                                layout.circuit().ands());
            }
        });
    }
}
