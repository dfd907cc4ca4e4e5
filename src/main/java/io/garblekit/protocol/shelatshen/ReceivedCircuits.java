package io.garblekit.protocol.shelatshen;

import io.garblekit.garbling.Chunk;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Hash;
import io.garblekit.protocol.Workers;
import io.garblekit.security.CheatingException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The evaluator's side of steps 6, 10 and 11. While the cut is secret it takes a chunk of every circuit in the garbler's
 * order, and only then checks and evaluates them, so that flow control shows the same pace for every cut.
 */
final class ReceivedCircuits {
    private static final String BAD_TABLES = "a checked circuit's tables do not follow from its seed";

    private final Execution execution;
    private final Design design;
    private final Buffer decodings;
    private final Buffer digests;

    ReceivedCircuits(Execution execution, Arena arena) {
        this.execution = execution;
        this.design = execution.design();
        this.decodings = arena.take(design.circuits(), Copy.decodingBytes(design));
        this.digests = arena.take(design.circuits(), Hash.BYTES);
    }

    /** Receives all tables, compares the checked circuits' with their seeds' own, and evaluates the others. */
    void checkAndEvaluate(Convoy checked, Convoy evaluated) {
        int[] seats = new int[design.circuits()];
        List<Integer> seated = Stream.concat(checked.circuits().stream(), evaluated.circuits().stream())
                .toList();
        IntStream.range(0, seats.length).forEach(seat -> seats[seated.get(seat)] = seat);
        try (Arena arena = execution.toolkit().arena()) {
            Buffer arrived = arena.takePublic(seats.length * Chunk.largest(design.circuit()));
            Buffer staged = arena.takePublic(arrived.size());
            execution.forEachChunk("checking and evaluating", chunk -> {
                receive(chunk, arrived);
                seat(chunk, arrived, seats, staged);
                execution.workers().forEach(checked.tasks() + evaluated.tasks(), (index, unused) -> {
                    boolean checks = index < checked.tasks();
                    int task = checks ? index : index - checked.tasks();
                    List<Integer> circuits = (checks ? checked : evaluated).circuitsOf(task);
                    Buffer tables =
                            staged.slice(seats[circuits.get(0)] * chunk.bytes(), circuits.size() * chunk.bytes());
                    if (checks) {
                        compare(checked, task, chunk, tables);
                    } else {
                        evaluated.advance(task, chunk, tables);
                    }
                });
            });
        }
    }

    /** Receives the digests of all tables, and compares the checked circuits' with their seeds' own. */
    void checkDigests(Convoy checked) {
        try (Arena arena = execution.toolkit().arena()) {
            TableDigests own = new TableDigests(execution, checked.circuits(), arena);
            execution.forEachChunk("checking", chunk -> {
                own.garble(execution, checked, chunk);
                TableDigests.channelOf(execution).receive(Steps.DIGESTS, digests);
                CheatingException.unless(own.agreeWith(digests), BAD_TABLES);
            });
        }
    }

    /** Receives and evaluates the tables that the garbler sends once it knows the cut. They must have the last digests. */
    void evaluateCommitted(Convoy evaluated) {
        try (Arena outer = execution.toolkit().arena()) {
            TableDigests seen = new TableDigests(execution, evaluated.circuits(), outer);
            execution.forEachChunk(
                    "evaluating",
                    chunk -> execution.workers().forEach(evaluated.tasks(), (task, channel) -> {
                        try (Arena arena = execution.toolkit().arena()) {
                            List<Integer> circuits = evaluated.circuitsOf(task);
                            Buffer tables = arena.takePublic(circuits.size() * chunk.bytes());
                            for (int at = 0; at < tables.size(); at += chunk.bytes()) {
                                channel.receive(Steps.TABLES, tables.slice(at, chunk.bytes()));
                            }
                            seen.add(circuits, tables);
                            evaluated.advance(task, chunk, tables);
                        }
                    }));
            CheatingException.unless(
                    seen.agreeWith(digests), "an evaluated circuit's tables do not match their digest");
        }
    }

    /** Receives every circuit's Φ and decoding bits, and compares the checked circuits'. */
    void checkDecodings(Convoy checked) {
        execution.forEachCircuit(
                execution.allCircuits(),
                (circuit, channel, arena) -> channel.receive(Steps.DECODING, decodingOf(circuit)));
        execution.forEachCircuit(
                checked.circuits(),
                (circuit, unused, arena) -> CheatingException.unless(
                        execution
                                .copy(circuit)
                                .decoding(checked.outputWires(circuit, arena), arena)
                                .contentEquals(decodingOf(circuit)),
                        "a checked circuit's decoding does not follow from its seed"));
    }

    Buffer phiOf(int circuit) {
        return decodingOf(circuit).slice(0, Hash.BYTES);
    }

    /** Step 13. Who voted how may depend on the evaluator's input, so it must not show in the time or anywhere else. */
    Bits majority(Convoy evaluated) {
        List<Bits> votes = evaluated.circuits().stream()
                .map(circuit -> voteOf(evaluated, circuit))
                .toList();
        Bits winner = Bits.majority(votes);
        try (Arena arena = execution.toolkit().arena()) {
            Buffer expected = arena.copyOf(winner);
            Buffer cast = arena.take(expected.size());
            long count = 0;
            for (Bits vote : votes) {
                count -= vote.writeTo(cast).equalityMask(0, expected);
            }
            CheatingException.unless(2 * count > votes.size(), "no output has a majority of the evaluated circuits");
        }
        return winner;
    }

    private Bits voteOf(Convoy evaluated, int circuit) {
        Cursor fields = decodingOf(circuit).cursor();
        fields.next(Hash.BYTES);
        try (Arena arena = execution.toolkit().arena()) {
            Bits decoding = Bits.read(fields.rest(), design.circuit().outputBits());
            return execution.garbling().decode(evaluated.outputLabels(circuit, arena), decoding);
        }
    }

    private void receive(Chunk chunk, Buffer arrived) {
        List<Integer> all = execution.allCircuits();
        execution.workers().forEach(chunk.bytes() == 0 ? 0 : Workers.laneTasks(all.size()), (task, channel) -> {
            for (int circuit : Workers.laneItems(all, task)) {
                channel.receive(Steps.TABLES, arrived.item(circuit, chunk.bytes()));
            }
        });
    }

    /** A pass of its own, since receiving straight into the seats would show how warm each one is in the cache. */
    private void seat(Chunk chunk, Buffer arrived, int[] seats, Buffer staged) {
        execution
                .workers()
                .forEach(
                        seats.length,
                        (circuit, unused) -> staged.item(seats[circuit], chunk.bytes())
                                .copyFrom(arrived.item(circuit, chunk.bytes())));
    }

    /** The comparison may stop early: the garbler knows both sides, and a difference ends everything. */
    private static void compare(Convoy checked, int task, Chunk chunk, Buffer tables) {
        checked.garble(task, chunk, own -> CheatingException.unless(own.nio().equals(tables.nio()), BAD_TABLES));
    }

    private Buffer decodingOf(int circuit) {
        return decodings.item(circuit, Copy.decodingBytes(design));
    }
}
