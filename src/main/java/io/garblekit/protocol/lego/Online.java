package io.garblekit.protocol.lego;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Margin;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.StockingSession;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Eval (Figure 2), as both parties go through it. The decoders are opened only after e, as adaptive security needs. */
record Online(Role role, Options options, Computation computation, StockingSession.Extras extras) {
    /** All executions take each message together. */
    List<Bits> run(List<Built> built, List<Bits> inputs) {
        Site site = role.site();
        int count = inputs.size();
        List<Execution> executions = new ArrayList<>();
        try {
            IntStream.range(0, count)
                    .forEach(i -> executions.add(role.begin(
                            computation,
                            built.get(i).terminals(),
                            inputs.get(i),
                            extras.hiddenInputs().part(i, count))));
            site.channel()
                    .coalesce(() -> executions.forEach(execution -> execution.exchangeCorrection(site.channel())));
            // The evaluator would only wait for the answer.
            built.get(0).layers().stream().limit(1).forEach(layer -> layer.readAhead(executions.get(0).arena));
            List<Buffer> decoders = executions.stream().map(Execution::decoders).toList();
            if (options.batchesOpenings()) {
                site.openBatch("opening inputs", count, (i, open) -> {
                    open.accept(executions.get(i).inputItems());
                    open.accept(decoders.get(i));
                });
            }

            Bits[] outputs = new Bits[count];
            site.environment().workers().forEach(count, (i, stream) -> {
                Execution execution = executions.get(i);
                if (!options.batchesOpenings()) {
                    site.commitments().open(stream, execution.inputItems());
                    site.commitments().open(stream, decoders.get(i));
                }
                execution.exchangeKeys(stream);
                built.get(i).layers().forEach(execution::evaluate);
                outputs[i] =
                        execution.finish(decoders.get(i), extras.hiddenOutputs().part(i, count));
            });
            return List.of(outputs);
        } finally {
            executions.forEach(Execution::close);
        }
    }

    /** Section 4: each layer is generated, soldered on and evaluated before the next, so no more than a slab is held. */
    Bits runInLayers(Bits input, Margin margin) {
        Site site = role.site();
        long calls = callsInLayers(options, computation, extras.unprepared());
        Stock has = site.shelf().stock();
        Stock needs = Trays.of(computation);
        generate(
                new Stock(0, Math.max(0, needs.inputs() - has.inputs()), Math.max(0, needs.outputs() - has.outputs())),
                calls,
                margin);

        try (Terminals terminals = Terminals.take(site, computation);
                Execution execution = role.begin(computation, terminals, input, extras.hiddenInputs())) {
            execution.exchangeCorrection(site.channel());
            site.commitments().open(site.channel(), execution.inputItems());
            execution.exchangeKeys(site.channel());

            Buffer slots = terminals.firstSlots(execution.arena);
            Layering.cut(computation.circuit().compiled(), new Layering.Supply() {
                @Override
                public long room() {
                    return site.shelf().firstRunGates();
                }

                @Override
                public void advance(long left) {
                    site.shelf().skipRun();
                    if (room() == 0) {
                        generate(gatesOfLayer(options, left), calls, margin);
                    }
                }

                @Override
                public void take(List<Segment> segments, long ands) {
                    runLayer(segments, slots, execution);
                }
            });

            terminals.keepOutputKeys(slots);
            Buffer decoders = execution.decoders();
            site.commitments().open(site.channel(), decoders);
            return execution.finish(decoders, extras.hiddenOutputs());
        }
    }

    /**
     * The most slabs of so many executions, with one each for the inputs. A slab may leave a segment's worth unused, and
     * each layer part of a tray. A layer also ends after very many segments, and each of those has a gate.
     */
    static long callsInLayers(Options options, Computation computation, int executions) {
        CompiledCircuit circuit = computation.circuit().compiled();
        long gates = circuit.ands()
                + Trays.GATES * Math.min(circuit.ands(), (circuit.ands() + circuit.xors()) / Layering.MOST_SEGMENTS);
        return executions * (3 + Trays.needed(gates, options.slabWeight() - Segment.MAX_ANDS - 2 * Trays.GATES));
    }

    static Stock gatesOfLayer(Options options, long left) {
        return new Stock(Math.min(left, options.slabWeight()), 0, 0);
    }

    private void runLayer(List<Segment> segments, Buffer slots, Execution execution) {
        Site site = role.site();
        try (Layer layer = Layer.take(site, segments);
                Arena arena = site.toolkit().arena()) {
            Buffer before = arena.copyOf(slots);
            site.openBatch("building a layer", 1, (task, open) -> layer.solder(slots.copyFrom(before), open));
            execution.evaluate(layer);
        }
    }

    private void generate(Stock amount, long calls, Margin margin) {
        if (!amount.equals(Stock.NONE)) {
            role.generate(options.slabsFor(amount, calls, margin.bits()), margin);
        }
    }
}
