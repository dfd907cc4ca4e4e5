package io.garblekit.protocol.lego;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.commitment.XorCode;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.DeltaOt;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.common.Limits;
import io.garblekit.protocol.common.WorkingMemory;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The traffic, memory and risk of running so many executions, each slab's worth before the next is generated. */
final class Costs {
    /** That is far more than any memory holds. */
    static final long MOST_HELD_GATES = 1L << 30;

    private static final int MOST_EXECUTIONS = 1 << 20;
    private static final int SLAB_FLIGHTS = 20;
    private static final int BUILD_FLIGHTS = 5;

    /** About, for the usual input buckets. */
    private static final int EVALUATED_INPUT_BYTES = 4096;

    /** The garbler's three short messages in an execution take so much framing. */
    private static final int FRAMING_BYTES = 32;

    private final LegoSettings settings;
    private final XorCode code;

    Costs(LegoSettings settings) {
        this.settings = settings;
        this.code = new XorCode(settings.security());
    }

    static void requireWithinLimits(Computation computation, int executions) {
        Limits.requireWidths(Lego.NAME, computation);
        InvalidInputException.unless(
                executions <= MOST_EXECUTIONS,
                "one batch holds from 1 to " + MOST_EXECUTIONS + " executions, not " + executions);
    }

    Plan plan(Computation computation, int executions) {
        requireWithinLimits(computation, executions);
        Stock each = Trays.of(computation);
        int perSlab = settings.executionsPerSlab(computation);
        List<LegoSettings.Slabs> slabs = new ArrayList<>();
        if (perSlab > 0) {
            long groups = Trays.needed(executions, perSlab);
            long larger = executions % groups;
            slabs.add(repeated(Trays.times(each, executions / groups), groups, groups - larger, 0));
            if (larger > 0) {
                slabs.add(0, repeated(Trays.times(each, executions / groups + 1), groups, larger, 0));
            }
        } else {
            slabs.addAll(slabsOfLayers(computation, executions, 0));
        }
        slabs.forEach(part -> part.each().requireFeasible(code));
        return plan(computation, executions, slabs, perSlab == 0);
    }

    /** Returns the slabs that are in memory together: one of gates, and all those of one execution's inputs and outputs. */
    List<LegoSettings.Slabs> heldInLayers(Computation computation, int executions, int margin) {
        List<LegoSettings.Slabs> all = slabsOfLayers(computation, executions, margin);
        LegoSettings.Slabs ends = all.get(1);
        return List.of(
                new LegoSettings.Slabs(1, all.get(0).each()),
                new LegoSettings.Slabs(ends.count() / executions, ends.each()));
    }

    /** Returns the slabs of the gates, taken as all full, and then those of the inputs and outputs. */
    private List<LegoSettings.Slabs> slabsOfLayers(Computation computation, int executions, int margin) {
        Stock each = Trays.of(computation);
        long calls = Online.callsInLayers(settings, computation, executions);
        long layers = Math.max(1, Trays.needed(each.gates(), settings.slabWeight() - Segment.MAX_ANDS / 2));
        return List.of(
                repeated(Online.gatesOfLayer(settings, each.gates()), calls, executions * layers, margin),
                repeated(new Stock(0, each.inputs(), each.outputs()), calls, executions, margin));
    }

    /** Two copies of the slots' commitments, and for each execution under way its keys and what is derived from its input trays. */
    long workingBytes(Computation computation, int executions, int role) {
        CompiledCircuit circuit = computation.circuit().compiled();
        long eachInput = 5L * code.itemBytes() + (role == Lego.EVALUATOR ? EVALUATED_INPUT_BYTES : 0);
        long eachExecution = (long) circuit.slots() * Buffer.BLOCK + circuit.inputBits() * eachInput;
        return circuit.slots() * 2L * code.itemBytes()
                + Math.min(executions, Limits.onlineAtOnce(computation)) * eachExecution;
    }

    /** Returns the memory for generating one slab of each of these kinds. */
    long generatingBytes(List<LegoSettings.Slabs> slabs, int role) {
        return slabs.stream().mapToLong(some -> slabBytes(some.each(), role)).sum();
    }

    /** Returns the commitments and components of the one slab that is being generated. */
    private long slabBytes(SlabSizes sizes, int role) {
        sizes.requireFeasible(code);
        long working =
                (long) sizes.commitments() * code.itemBytes() + (role == Lego.EVALUATOR ? sizes.componentBytes() : 0);
        return WorkingMemory.inPool(working) + WorkingMemory.underWay(garblersBytes(sizes));
    }

    long stockBytes(List<LegoSettings.Slabs> slabs, int role) {
        return slabs.stream()
                .mapToLong(some -> (long) ((double) some.count() * stockBytes(some.each(), role)))
                .sum();
    }

    /** Returns the memory while the last of these slabs is generated, and while they are used. */
    private long peakBytes(Computation computation, int executions, List<LegoSettings.Slabs> held, int role) {
        return generatingBytes(held, role) + stockBytes(held, role) + workingBytes(computation, executions, role);
    }

    private Plan plan(Computation computation, int executions, List<LegoSettings.Slabs> slabs, boolean layered) {
        LegoSettings.Slabs first = slabs.get(0);
        Buckets buckets = first.each().buckets();
        long count = slabs.stream().mapToLong(LegoSettings.Slabs::count).sum();
        Map<String, Long> parameters = new LinkedHashMap<>();
        parameters.put("slabs", count);
        parameters.put("gates-per-slab", (long) first.each().andGates());
        parameters.put("bucket", (long) buckets.gates());
        parameters.put("gates-per-check", 1L << buckets.gateCheckBits());
        parameters.put("authenticators-per-check", 1L << buckets.authenticatorCheckBits());
        Buckets ofInputs = slabs.get(layered ? 1 : 0).each().buckets();
        parameters.put("input-bucket", (long) ofInputs.inputGates());
        parameters.put("input-authenticators", (long) ofInputs.inputAuthenticators());

        double risk = slabs.stream()
                .mapToDouble(part -> part.count() * part.each().risk())
                .sum();
        List<Long> independent = List.of(sum(slabs, this::garblersBytes), sum(slabs, this::evaluatorsBytes));
        long solders = sum(slabs, sizes -> code.batchBytes(0))
                + executions * 2L * computation.circuit().compiled().ands() * Buffer.BLOCK;
        Plan.Cost online = online(computation, executions, settings.batchesOpenings() && !layered);

        Map<String, Plan.Cost> phases = new LinkedHashMap<>();
        if (layered) {
            long flights = Math.min(Integer.MAX_VALUE, count / executions * (SLAB_FLIGHTS + 2));
            phases.put(
                    "online",
                    new Plan.Cost(
                            (int) flights,
                            List.of(
                                    independent.get(0)
                                            + solders
                                            + online.bytesSent().get(0),
                                    independent.get(1) + online.bytesSent().get(1))));
        } else {
            phases.put("independent", new Plan.Cost(SLAB_FLIGHTS + 1, independent));
            phases.put("offline", new Plan.Cost(BUILD_FLIGHTS, List.of(solders, count * Buffer.BLOCK)));
            phases.put("online", online);
        }
        int together = layered ? 1 : executions;
        List<LegoSettings.Slabs> held =
                layered ? heldInLayers(computation, executions, 0) : List.of(new LegoSettings.Slabs(1, first.each()));
        return new Plan(
                parameters,
                Map.of("per-batch", settings.log2Risk(risk)),
                layered
                        ? List.of(
                                "The circuit is larger than a slab, so it is generated, built and evaluated in layers, once the inputs are there. These figures are estimates.")
                        : List.of(),
                phases,
                List.of(
                        peakBytes(computation, together, held, Lego.GARBLER),
                        peakBytes(computation, together, held, Lego.EVALUATOR)),
                List.of(stockBytes(first.each(), Lego.GARBLER), stockBytes(first.each(), Lego.EVALUATOR)));
    }

    private Plan.Cost online(Computation computation, int executions, boolean batched) {
        long opened = (long) computation.inputBits(Lego.EVALUATOR)
                + computation.hiddenInputBits()
                + computation.revealedBits();
        long batches = Trays.needed(executions, Limits.onlineAtOnce(computation));
        long openings = batched
                ? executions * opened * Buffer.BLOCK + batches * code.batchBytes(0)
                : executions * opened * code.openingBytes();
        long keys = (long) executions * computation.inputBits(Lego.GARBLER) * Buffer.BLOCK;
        long corrections = (long) executions * (Long.BYTES + Bits.bytesFor(computation.inputBits(Lego.EVALUATOR)));
        return new Plan.Cost(
                batched ? 4 : 2, List.of(keys + openings + (long) executions * FRAMING_BYTES, corrections));
    }

    private LegoSettings.Slabs repeated(Stock amount, long calls, long times, int margin) {
        LegoSettings.Slabs once = settings.slabsFor(amount, calls, margin);
        return new LegoSettings.Slabs(once.count() * times, once.each());
    }

    /** The number of checked components is random; this takes six standard deviations fewer than the mean. */
    private long garblersBytes(SlabSizes sizes) {
        long blocks = (long) sizes.gates() * Components.SENT_GATE_BLOCKS
                + (long) sizes.authenticators() * Components.SENT_AUTHENTICATOR_BLOCKS
                + sizes.transfers();
        long checked = 3 * fewestChecked(sizes.gates(), sizes.buckets().gateCheckBits())
                + fewestChecked(sizes.authenticators(), sizes.buckets().authenticatorCheckBits());
        return DeltaOt.sendersBytes(settings.extractionSecurity())
                + code.commitBytes(sizes.commitments())
                + blocks * Buffer.BLOCK
                + code.sumBytes()
                + code.batchBytes(checked + sizes.deltaChecks())
                + code.batchBytes(Soldering.solders(sizes));
    }

    private static long fewestChecked(int count, int checkBits) {
        double mean = Math.scalb((double) count, -checkBits);
        return (long) Math.max(0, mean - 6 * Math.sqrt(mean));
    }

    private long evaluatorsBytes(SlabSizes sizes) {
        return DeltaOt.receiversBytes(settings.extractionSecurity(), sizes.transfers())
                + (long) sizes.deltaChecks() * Buffer.BLOCK;
    }

    private long stockBytes(SlabSizes sizes, int role) {
        boolean evaluates = role == Lego.EVALUATOR;
        long buckets = RecordStore.footprint((long) Trays.GATES
                        * Soldering.bucketBytes(sizes.buckets().gates()))
                + Trays.GATES * 2L * Buffer.BLOCK;
        long gateTray = RecordStore.footprint(Trays.GATES * 3L * code.itemBytes()) + (evaluates ? buckets : 0);
        return sizes.andGates() / Trays.GATES * gateTray
                + sizes.inputs()
                        / Trays.INPUTS
                        * RecordStore.footprint(InputTray.bytes(code, evaluates ? sizes.buckets() : null))
                + sizes.outputs() / Trays.OUTPUTS * 2L * RecordStore.footprint((Trays.OUTPUTS + 1L) * code.itemBytes());
    }

    private static long sum(List<LegoSettings.Slabs> slabs, ToLongFunction<SlabSizes> bytes) {
        double sum = slabs.stream()
                .mapToDouble(part -> (double) part.count() * bytes.applyAsLong(part.each()))
                .sum();
        return Limits.requireCountable(sum);
    }
}
