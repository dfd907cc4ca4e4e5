package io.garblekit.protocol.lego;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Eval (Figure 2), as both parties go through it. The decoders are opened only after e, as adaptive security needs. */
record Online(Role role, LegoSettings settings, Computation computation, Schedule.HiddenWires hidden) {
    /** All executions take each message together. */
    List<Bits> run(List<BuiltCircuit> built, List<Bits> inputs) {
        PartyState party = role.party();
        int count = inputs.size();
        List<Execution> executions = new ArrayList<>();
        try {
            IntStream.range(0, count)
                    .forEach(i -> executions.add(role.begin(
                            computation,
                            built.get(i).ends(),
                            inputs.get(i),
                            hidden.inputs().part(i, count))));
            // Step 1: B sends e, which turns the random choices of its OTs into y.
            party.channel()
                    .coalesce(() -> executions.forEach(execution -> execution.exchangeCorrection(party.channel())));

            // Steps 2 and 3: A opens the values D that give B its input keys and decode its outputs, and sends its
            // keys.
            List<Buffer> decoders = executions.stream().map(Execution::decoders).toList();
            if (settings.batchesOpenings()) {
                party.openBatch("opening inputs", count, (i, open) -> {
                    open.accept(executions.get(i).inputItems());
                    open.accept(decoders.get(i));
                });
            }

            Bits[] outputs = new Bits[count];
            party.environment().workers().forEach(count, (i, stream) -> {
                Execution execution = executions.get(i);
                if (!settings.batchesOpenings()) {
                    party.commitments().open(stream, execution.inputItems());
                    party.commitments().open(stream, decoders.get(i));
                }
                // Steps 4 and 5: B checks the input keys, and evaluates.
                execution.exchangeKeys(stream);
                built.get(i).layers().forEach(execution::evaluate);
                outputs[i] = execution.finish(decoders.get(i), hidden.outputs().part(i, count));
            });
            return List.of(outputs);
        } finally {
            executions.forEach(Execution::close);
        }
    }

    /** As in section 4, each layer is generated, soldered on and evaluated before the next, so no more than a slab is held. */
    Bits runInLayers(Bits input, int executionsInCall, Margin margin) {
        PartyState party = role.party();
        long calls = callsInLayers(settings, computation, executionsInCall);
        Stock has = party.stock().amount();
        Stock needs = Trays.of(computation);
        generate(
                new Stock(0, Math.max(0, needs.inputs() - has.inputs()), Math.max(0, needs.outputs() - has.outputs())),
                calls,
                margin);

        try (CircuitEnds ends = CircuitEnds.take(party, computation);
                Execution execution = role.begin(computation, ends, input, hidden.inputs())) {
            execution.exchangeCorrection(party.channel());
            party.commitments().open(party.channel(), execution.inputItems());
            execution.exchangeKeys(party.channel());

            Buffer slots = ends.firstSlots(execution.arena);
            LongConsumer advance = left -> {
                party.stock().skipRun();
                if (party.stock().firstRunGates() == 0) {
                    generate(gatesOfLayer(settings, left), calls, margin);
                }
            };
            Layering.cut(
                    computation.circuit().compiled(),
                    new Layering.Supply(
                            party.stock()::firstRunGates,
                            advance,
                            (segments, ands) -> runLayer(segments, slots, execution)));

            ends.keepOutputKeys(slots);
            Buffer decoders = execution.decoders();
            party.commitments().open(party.channel(), decoders);
            return execution.finish(decoders, hidden.outputs());
        }
    }

    /**
     * Returns the most slabs of so many executions, with one each for the inputs. A slab may leave a segment's worth unused,
     * and each layer part of a tray. A layer also ends after very many segments, and each of those has a gate.
     */
    static long callsInLayers(LegoSettings settings, Computation computation, int executions) {
        CompiledCircuit circuit = computation.circuit().compiled();
        long gates = circuit.ands()
                + Trays.GATES * Math.min(circuit.ands(), (circuit.ands() + circuit.xors()) / Layering.MOST_SEGMENTS);
        return executions * (3 + Trays.needed(gates, settings.slabWeight() - Segment.MAX_ANDS - 2 * Trays.GATES));
    }

    static Stock gatesOfLayer(LegoSettings settings, long left) {
        return new Stock(Math.min(left, settings.slabWeight()), 0, 0);
    }

    private void runLayer(List<Segment> segments, Buffer slots, Execution execution) {
        PartyState party = role.party();
        try (Layer layer = Layer.take(party, segments);
                Arena arena = party.toolkit().arena()) {
            Buffer before = arena.copyOf(slots);
            party.openBatch("building a layer", 1, (task, open) -> layer.solder(slots.copyFrom(before), open));
            execution.evaluate(layer);
        }
    }

    private void generate(Stock amount, long calls, Margin margin) {
        if (!amount.equals(Stock.NONE)) {
            role.generate(settings.slabsFor(amount, calls, margin.bits()), margin);
        }
    }
}
