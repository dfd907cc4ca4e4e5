package io.garblekit.protocol.authenticated;

import io.garblekit.channel.Channel;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.SoftSpoken;
import io.garblekit.primitive.Hash;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.common.Limits;
import io.garblekit.protocol.common.WorkingMemory;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.shares.LotSizes;
import io.garblekit.shares.Production;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/** What so many executions send and hold. */
record Costs(AuthenticatedSettings settings, Computation computation, int executions) {
    private static final int BLOCK = Buffer.BLOCK;

    /** The call, the margins, and the words that the triples follow. */
    static final int FLIGHTS_BEFORE_STREAMING = 3;

    /** A batch makes its own Δs, so it also has the base OTs and the trees of both directions. */
    static final int FLIGHTS_BEFORE_PREPARING = 7;

    /** The checks, commitments and framing of a part or a piece, besides the block that blinds its OTs. */
    private static final int CONVERSATION_BYTES = 256;

    /** A leaky triple is three shares, and for a while its sum S. */
    private static final int BYTES_PER_LEAKY = 7 * BLOCK;

    Costs {
        Limits.requireCountable(1000.0 * executions * (double) Kind.GATES.wiresIn(computation));
    }

    LotSizes sizes(int margin) {
        return LotSizes.forGates(count(Kind.GATES), settings.security() + margin);
    }

    Plan plan() {
        LotSizes sizes = sizes(0);
        Map<String, Plan.Cost> phases = new LinkedHashMap<>();
        boolean prepares =
                settings.precomputes() && computation.hiddenInputBits() + computation.hiddenOutputBits() == 0;
        long leading = Production.roundsBeforeLastTask(sizes, items());
        if (prepares) {
            long setUp = settings.ot().setUpBytes();
            phases.put(
                    "offline",
                    cost(
                            FLIGHTS_BEFORE_PREPARING + leading + Offline.FLIGHTS,
                            role -> setUp + offlineBytes(role, sizes)));
            phases.put(
                    "online",
                    cost(count(Kind.GARBLERS_OUTPUT) > 0 ? 5 : 4, role -> onlineBytes(role) + CONVERSATION_BYTES));
        } else {
            phases.put(
                    "online",
                    cost(
                            FLIGHTS_BEFORE_STREAMING + leading + Streaming.FLIGHTS,
                            role -> offlineBytes(role, sizes) + onlineBytes(role)));
        }

        Map<String, Long> parameters = new LinkedHashMap<>();
        parameters.put("bucket", (long) sizes.bucket());
        parameters.put("lot", (long) sizes.triples());
        parameters.put("lots", sizes.lots());
        List<Long> storage = byRole(role -> prepares ? storage(role) : 0);
        List<Long> memory = byRole(role -> storage.get(role) + pipelineMemory(sizes));
        return new Plan(parameters, Map.of("whole-connection", sizes.log2Risk()), List.of(), phases, memory, storage);
    }

    long storage(int role) {
        return executions * RecordStore.footprint(new RecordLayout(computation, role).length());
    }

    /** Returns the buffers for making triples and garbling. */
    long pipelineMemory(LotSizes sizes) {
        long slots = 4L * computation.circuit().compiled().workingSlots() * Pieces.lanesFor(computation, executions);
        long outputs = (count(Kind.GARBLERS_OUTPUT) + count(Kind.EVALUATORS_OUTPUT)) / Byte.SIZE + executions;
        return WorkingMemory.inPool(slots * BLOCK + outputs) + lotMemory(sizes);
    }

    /** Returns the part of them that depends on the lots, and stops growing with the circuit. */
    long lotMemory(LotSizes sizes) {
        long itemsUnderWay =
                Math.min(items(), (Streaming.FLIGHTS + 1L) * (Production.loadPerRound(sizes) + Production.TASK_SIZE));
        long planes = (long) Plane.values().length + sizes.bucket();
        return Production.mostLeaky(sizes) * BYTES_PER_LEAKY
                + WorkingMemory.inPool(itemsUnderWay * planes * BLOCK)
                + Math.min(Channel.OVERDRAFT_BYTES, offlineBytes(Authenticated.GARBLER, sizes));
    }

    /** Returns the buffers for running prepared executions together. */
    long onlineMemory() {
        long gates = Math.min(count(Kind.GATES), Production.TASK_SIZE) * Plane.values().length;
        long ends = 2 * (items() - count(Kind.GATES));
        return WorkingMemory.inPool(
                (gates + ends + computation.circuit().compiled().workingSlots()) * BLOCK);
    }

    private long offlineBytes(int role, LotSizes sizes) {
        long gates = count(Kind.GATES);
        long pieces = (items() + Production.TASK_SIZE - 1) / Production.TASK_SIZE;
        long conversations =
                pieces + sizes.lots() * ((sizes.leakyPerLot() + Production.TASK_SIZE - 1) / Production.TASK_SIZE);
        long shares =
                3 * sizes.leaky() + Kind.FRESH.stream().mapToLong(this::count).sum();
        long ots = shares + conversations * SoftSpoken.STEP + pieces * SoftSpoken.STEP / 2;
        long bits = sizes.leaky() + gates * (1 + sizes.bucket()) + count(Kind.inputOf(1 - role));
        long tables = role == Authenticated.GARBLER ? gates * GateKernel.TABLE_BYTES + gates / Byte.SIZE : 0;
        return (long) (settings.ot().bytesPerOt() * (double) ots)
                + sizes.leaky() * BLOCK
                + bits / Byte.SIZE
                + tables
                + conversations * CONVERSATION_BYTES;
    }

    private long onlineBytes(int role) {
        long bits = count(Kind.outputOf(1 - role));
        long hashes = executions * (long) Hash.BYTES;
        if (role == Authenticated.GARBLER) {
            return (count(Kind.GARBLERS_INPUT) + count(Kind.EVALUATORS_INPUT)) * BLOCK
                    + bits / Byte.SIZE
                    + Math.min(hashes, bits);
        }
        return (count(Kind.EVALUATORS_INPUT) + count(Kind.GATES) + bits) / Byte.SIZE + Math.min(hashes, bits);
    }

    private long count(Kind kind) {
        return executions * kind.wiresIn(computation);
    }

    private long items() {
        return Stream.of(Kind.values()).mapToLong(this::count).sum();
    }

    private static Plan.Cost cost(long rounds, IntToLongFunction bytes) {
        return new Plan.Cost((int) Math.min(Integer.MAX_VALUE, rounds), byRole(bytes));
    }

    private static List<Long> byRole(IntToLongFunction figure) {
        return List.of(figure.applyAsLong(Authenticated.GARBLER), figure.applyAsLong(Authenticated.EVALUATOR));
    }
}
