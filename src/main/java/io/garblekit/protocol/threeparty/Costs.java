package io.garblekit.protocol.threeparty;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.Chunk;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.common.Limits;
import io.garblekit.protocol.common.WorkingMemory;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.Workers;
import io.garblekit.security.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** Traffic and memory, from the sizes alone. */
record Costs(Layout layout) {
    private static final int MAX_EXECUTIONS = 1 << 20;

    /** A wire's label of 0, its salts, its opening, and what selecting those takes. */
    private static final long BLOCKS_PER_WIRE = 10;

    /** Making or checking one circuit's commitments takes the room of so many headers. */
    private static final long HEADERS_OF_SCRATCH = 3;

    private static final String ASSUMPTION =
            "At most one of the three parties may cheat: any two together learn the third's"
                    + " input. One party can make another abort, even while the third gets its output.";

    Plan streamed(int executions, int threads) {
        requireCountable(executions);
        Plan.Cost online = cost(
                onlineRounds(),
                executions,
                garbler -> commonBytes(0) + (long) layout.wiresOf(garbler) * Layout.OPENING_BYTES,
                evaluatorsBytes());
        return plan(threads, Map.of("online", online), Math.min(executions, layout.batchLimit()), role -> 0);
    }

    /** Returns the plan with no input fixed. Fixing one moves its openings to the offline phase. */
    Plan precomputed(int executions, int threads) {
        Map<String, Plan.Cost> phases = new LinkedHashMap<>();
        requireCountable(executions);
        phases.put(
                "offline",
                cost(ThreePartySession.ROUNDS, executions, garbler -> commonBytes(Layout.KEY_COMMITMENT_BYTES), 0));
        phases.put(
                "online",
                cost(
                        onlineRounds(),
                        executions,
                        garbler -> Buffer.BLOCK + (long) layout.wiresOf(garbler) * Layout.OPENING_BYTES,
                        evaluatorsBytes()));
        return plan(threads, phases, executions, role -> storageBytes(role, executions));
    }

    int onlineRounds() {
        return ThreePartySession.ROUNDS + (layout.outputBits(0) + layout.outputBits(1) > 0 ? 1 : 0);
    }

    long storageBytes(int role, int executions) {
        InvalidInputException.unless(
                executions <= MAX_EXECUTIONS,
                "one batch holds at most " + MAX_EXECUTIONS + " executions, not " + executions);
        requireCountable(executions);
        return executions
                * RecordStore.footprint(
                        role == ThreeParty.EVALUATOR
                                ? EvaluatorRecord.bytes(layout)
                                : GarblerRecord.bytes(layout, role));
    }

    /** Returns the memory for so many executions that are garbled together. */
    long workingBytes(int role, int threads, int executions) {
        CompiledCircuit circuit = layout.circuit();
        long perCopy = (circuit.slots() + (long) circuit.outputBits() + BLOCKS_PER_WIRE * layout.wires()) * Buffer.BLOCK
                + layout.headerBytes()
                + 2L * Chunk.largest(circuit);
        long copies = Math.min(executions, threads * GateKernel.LANES) * perCopy;
        long scratch = Math.min(threads, Workers.laneGroups(executions)) * HEADERS_OF_SCRATCH * layout.headerBytes();
        long outputs = (long) layout.batchLimit() * circuit.outputBits() * Buffer.BLOCK;
        long unread = role == ThreeParty.EVALUATOR ? 2 * WorkingMemory.UNREAD_BYTES : 0;
        return WorkingMemory.inPool(copies + scratch + 2 * outputs) + unread;
    }

    private void requireCountable(int executions) {
        Limits.requireCountable((double) executions * (layout.tableBytes() + layout.headerBytes()));
    }

    private Plan plan(int threads, Map<String, Plan.Cost> phases, int together, IntToLongFunction storage) {
        List<Integer> roles = List.of(0, 1, ThreeParty.EVALUATOR);
        return new Plan(
                Map.of(),
                Map.of(),
                List.of(ASSUMPTION),
                phases,
                roles.stream()
                        .map(role -> storage.applyAsLong(role) + workingBytes(role, threads, together))
                        .toList(),
                roles.stream().map(storage::applyAsLong).toList());
    }

    private static Plan.Cost cost(int rounds, int executions, IntToLongFunction garbler, long evaluator) {
        return new Plan.Cost(
                rounds,
                List.of(
                        executions * garbler.applyAsLong(0),
                        executions * garbler.applyAsLong(1),
                        executions * evaluator));
    }

    private long commonBytes(int extra) {
        long whole = layout.headerBytes() + layout.tableBytes() + layout.decodingBytes() + extra;
        return layout.hashing() ? whole / 2 + TagKeys.tagBytes(whole / 2) : whole;
    }

    private long evaluatorsBytes() {
        return 2L * Bits.bytesFor(layout.shareBits())
                + (long) (layout.outputBits(0) + layout.outputBits(1)) * Buffer.BLOCK;
    }
}
