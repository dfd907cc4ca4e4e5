package io.garblekit.protocol.shelatshen;

import static java.util.Objects.requireNonNull;

import io.garblekit.garbling.Chunk;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.Pass;
import io.garblekit.garbling.TableStream;
import io.garblekit.garbling.WireLabels;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.protocol.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Some of an execution's copies on their way through the circuit together, one task for each set of vector lanes.
 *
 * <p>The objective circuit of step 5 is the function between two layers of XOR gates: y = M·ȳ, and c = f₁ ⊕ e. With free XOR
 * those are the same sums on labels for both roles, and doing them outside keeps their wires out of the copies' memory.
 */
final class Convoy implements AutoCloseable {
    private interface Start {
        Lanes of(List<Integer> circuits, Arena scratch, Arena arena);
    }

    /** For each copy the labels of e, and when garbling its Δ. */
    private record Lanes(Pass pass, List<Buffer> pads, List<Buffer> deltas) {}

    private final Execution execution;
    private final List<Integer> circuits;
    private final List<Arena> arenas;
    private final Map<Integer, Lanes> tasks = new ConcurrentHashMap<>();

    private Convoy(Execution execution, List<Integer> circuits, Start start) {
        this.execution = execution;
        this.circuits = circuits;
        this.arenas = Stream.generate(execution.toolkit()::arena).limit(tasks()).toList();
        try {
            execution.workers().forEach(tasks(), (task, unused) -> {
                try (Arena scratch = execution.toolkit().arena()) {
                    tasks.put(task, start.of(circuitsOf(task), scratch, arenas.get(task)));
                }
            });
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** {@code seeds} has a block for each of the execution's circuits. */
    static Convoy garbling(Execution execution, List<Integer> circuits, Buffer seeds) {
        return new Convoy(execution, circuits, (own, scratch, arena) -> {
            List<GarblingKeys> copies = new ArrayList<>();
            List<Buffer> pads = new ArrayList<>();
            List<Buffer> deltas = new ArrayList<>();
            for (int circuit : own) {
                GarblingKeys keys = execution.copy(circuit).keys(seeds.item(circuit, Buffer.BLOCK), scratch);
                WireLabels wires = keys.inputs();
                Buffer inputs = functionInputs(execution, wires.zeros(), scratch);
                copies.add(new GarblingKeys(keys.hashKey(), new WireLabels(inputs, wires.delta())));
                pads.add(padOf(execution.design(), wires.zeros(), arena));
                deltas.add(arena.copyOf(wires.delta()));
            }
            return new Lanes(
                    execution.garbling().startGarbling(execution.design().circuit(), copies, arena), pads, deltas);
        });
    }

    static Convoy evaluating(Execution execution, List<Integer> circuits, IntFunction<GarbledInput> inputOf) {
        return new Convoy(execution, circuits, (own, scratch, arena) -> {
            List<GarbledInput> copies = new ArrayList<>();
            List<Buffer> pads = new ArrayList<>();
            for (int circuit : own) {
                GarbledInput input = inputOf.apply(circuit);
                copies.add(new GarbledInput(input.hashKey(), functionInputs(execution, input.labels(), scratch)));
                pads.add(padOf(execution.design(), input.labels(), arena));
            }
            Pass pass = execution.garbling().startEvaluating(execution.design().circuit(), copies, arena);
            return new Lanes(pass, pads, List.of());
        });
    }

    List<Integer> circuits() {
        return circuits;
    }

    int tasks() {
        return Workers.laneTasks(circuits.size());
    }

    List<Integer> circuitsOf(int task) {
        return Workers.laneItems(circuits, task);
    }

    /** See {@link Pass#advance}. */
    void advance(int task, Chunk chunk, Buffer tables) {
        lanes(task).pass().advance(chunk, tables);
    }

    /** Lends the tables of the task's circuits, one after another. */
    void garble(int task, Chunk chunk, Consumer<Buffer> use) {
        try (Arena arena = execution.toolkit().arena()) {
            Buffer tables = arena.takePublic(circuitsOf(task).size() * chunk.bytes());
            advance(task, chunk, tables);
            use.accept(tables);
        }
    }

    /** After the last chunk, the labels of c and of the evaluator's output. */
    Buffer outputLabels(int circuit, Arena arena) {
        int seat = circuits.indexOf(circuit);
        Lanes lanes = lanes(seat / Kernel.LANES);
        Buffer labels = lanes.pass().outputs(seat % Kernel.LANES, arena);
        Buffer pad = lanes.pads().get(seat % Kernel.LANES);
        execution.toolkit().xor(labels.slice(0, pad.size()), pad);
        return labels;
    }

    /** The same, with their Δ, for a convoy that garbles. */
    WireLabels outputWires(int circuit, Arena arena) {
        int seat = circuits.indexOf(circuit);
        return new WireLabels(
                outputLabels(circuit, arena),
                lanes(seat / Kernel.LANES).deltas().get(seat % Kernel.LANES));
    }

    @Override
    public void close() {
        arenas.forEach(Arena::close);
    }

    private Lanes lanes(int task) {
        return requireNonNull(tasks.get(task));
    }

    /** From the labels of x̄ and ȳ to those of x and y. */
    private static Buffer functionInputs(Execution execution, Buffer labels, Arena arena) {
        Design design = execution.design();
        Buffer encoded = labels.slice(design.garblerBits() * Buffer.BLOCK, design.evaluatorBits() * Buffer.BLOCK);
        List<GarbledInput> copy = List.of(new GarbledInput(arena.blocks(1), encoded));
        TableStream none = (number, offset, chunk) -> {
            throw new IllegalStateException("the decoder has an AND gate");
        };
        Buffer inputs = arena.blocks(design.circuit().inputBits());
        Cursor fields = inputs.cursor();
        fields.next(design.chosenBits() * Buffer.BLOCK).copyFrom(labels.slice(0, design.chosenBits() * Buffer.BLOCK));
        fields.rest()
                .copyFrom(execution
                        .garbling()
                        .evaluate(design.encoding().decoder().compiled(), copy, none, arena)
                        .get(0));
        return inputs;
    }

    private static Buffer padOf(Design design, Buffer labels, Arena arena) {
        return arena.copyOf(labels.slice(design.chosenBits() * Buffer.BLOCK, design.paddedBits() * Buffer.BLOCK));
    }
}
