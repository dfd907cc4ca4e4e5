package io.garblekit.protocol.shelatshen;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.Chunk;
import io.garblekit.garbling.Pass;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Hash;

/** The garbler's side of steps 6, 9 and 10: it garbles a chunk of every copy, sends that, and goes on to the next. */
record SentCircuits(Execution execution, CircuitCopies<Pass> copies) {
    void sendTables() {
        execution.forEachChunk(
                "garbling",
                chunk -> execution.workers().forEach(copies.tasks(), (task, channel) -> send(task, chunk, channel)));
    }

    void sendDigests() {
        try (Arena arena = execution.toolkit().arena()) {
            TableDigests digests = new TableDigests(execution, copies.circuits(), arena);
            Buffer message = arena.take(copies.circuits().size(), Hash.BYTES);
            execution.forEachChunk("committing", chunk -> {
                digests.garble(execution, copies, chunk);
                TableDigests.channelOf(execution).send(Steps.DIGESTS, digests.writeTo(message));
            });
        }
    }

    /** Half-gates fix the output labels, so Φ can only follow the tables. */
    void sendDecodings() {
        execution.forEachCircuit(
                copies.circuits(),
                (circuit, channel, arena) -> channel.send(
                        Steps.DECODING, new Copy(execution, circuit).decoding(copies.outputs(circuit, arena), arena)));
    }

    private void send(int task, Chunk chunk, Channel channel) {
        copies.garble(task, chunk, tables -> {
            for (int at = 0; at < tables.size(); at += chunk.bytes()) {
                channel.send(Steps.TABLES, tables.slice(at, chunk.bytes()));
            }
        });
    }
}
