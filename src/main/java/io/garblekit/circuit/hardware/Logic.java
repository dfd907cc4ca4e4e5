package io.garblekit.circuit.hardware;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.security.InvalidInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cells and flip-flops of a flat design that its outputs depend on. It builds circuits from them. */
final class Logic {
    private static final int UNDRIVEN = -1;
    private static final int GIVEN = -2;

    private record Edge(int clock, boolean rising) {}

    private final Design design;

    /** For each net, the number of its cell, or of its flip-flop counting on after the cells. */
    private final int[] drivers;

    private final List<Design.FlipFlop> flipFlops = new ArrayList<>();

    /** The order of the flip-flops and of the gates follows the outputs, and not the order or the names in the file. */
    Logic(Design design) {
        this.design = design;
        this.drivers = new int[design.names.size()];
        Arrays.fill(drivers, UNDRIVEN);
        Arrays.fill(drivers, 0, Design.CONSTANTS, GIVEN);
        design.inputs.forEach(input -> drive(input.place(), GIVEN, input.nets()));
        int driver = 0;
        for (Design.Cell cell : design.cells) {
            drive(cell.place(), driver++, cell.outputs());
        }
        for (Design.FlipFlop flipFlop : design.flipFlops) {
            drive(flipFlop.place(), driver++, flipFlop.state());
        }
        findFlipFlops();
    }

    List<Design.FlipFlop> flipFlops() {
        return flipFlops;
    }

    int[] flipFlopNets(ToIntFunction<Design.FlipFlop> net) {
        return flipFlops.stream().mapToInt(net).toArray();
    }

    /** Returns the net that clocks all flip-flops, if any names one. */
    int clock() {
        Edge common = null;
        for (Design.FlipFlop flipFlop : flipFlops) {
            if (flipFlop.clock() != Design.NONE) {
                Edge edge = edgeOf(flipFlop);
                flipFlop.place()
                        .require(
                                common == null || common.equals(edge),
                                () -> "all flip-flops must take the same edge of the same clock, and "
                                        + design.describe(flipFlop.named()) + " takes another");
                common = edge;
            }
        }
        return common == null ? Design.NONE : common.clock();
    }

    /** Returns the circuit from some nets to others, with one input and one output. {@code ones} are held at 1, and {@code zeros} at 0. */
    Circuit circuit(int[] from, int[] to, int[] zeros, int[] ones) {
        CircuitBuilder builder = new CircuitBuilder();
        @Nullable Wire[] wires = new Wire[drivers.length];
        Wires given = builder.input("in", from.length, Port.Format.NUMBER_LSB_FIRST);
        for (int i = 0; i < from.length; i++) {
            wires[from[i]] = given.get(i);
        }
        IntStream.concat(IntStream.of(Design.ZERO, Design.ANY), Arrays.stream(zeros))
                .forEach(net -> wires[net] = builder.constant(false));
        IntStream.concat(IntStream.of(Design.ONE), Arrays.stream(ones))
                .forEach(net -> wires[net] = builder.constant(true));
        Walk walk = new Walk(
                cell -> {
                    Wires results = resultsOf(cell, wiresOf(cell.inputs(), wires, cell.place()), builder);
                    for (int i = 0; i < cell.outputs().length; i++) {
                        wires[cell.outputs()[i]] = results.get(i);
                    }
                },
                flipFlop -> {});
        walk.from(design.place, to);
        return builder.output("out", wiresOf(to, wires, design.place), Port.Format.NUMBER_LSB_FIRST)
                .buildRewritten();
    }

    Circuit circuit(int[] from, int[] to) {
        return circuit(from, to, new int[0], new int[0]);
    }

    /** A full builder advises subcircuits, which a design cannot use, since its modules are flattened. */
    private static Wires resultsOf(Design.Cell cell, Wires operands, CircuitBuilder builder) {
        try {
            return cell.logic().apply(operands);
        } catch (InvalidInputException e) {
            if (!builder.isFull()) {
                throw e;
            }
            throw cell.place()
                    .error(
                            "the design grows beyond " + CircuitBuilder.MAX_WIRES
                                    + " wires here; narrow its widest products and quotients, or spread the work over clock cycles");
        }
    }

    /** Of the nets that are driven, only the clock has no wire. */
    private Wires wiresOf(int[] nets, @Nullable Wire[] wires, Place reader) {
        return Wires.of(nets.length, i -> {
            Wire wire = wires[nets[i]];
            if (wire == null) {
                throw reader.error(design.describe(nets[i]) + " is the clock, so it cannot also be read as a value");
            }
            return wire;
        });
    }

    private void drive(Place place, int driver, int... nets) {
        for (int net : nets) {
            place.require(drivers[net] == UNDRIVEN, () -> design.describe(net) + " is driven twice, or is an input");
            drivers[net] = driver;
        }
    }

    private void findFlipFlops() {
        Walk walk = new Walk(cell -> {}, flipFlops::add);
        design.outputs.forEach(output -> walk.from(output.place(), output.nets()));
        // The list grows by the flip-flops that these read.
        for (int i = 0; i < flipFlops.size(); i++) {
            walk.from(flipFlops.get(i).place(), flipFlops.get(i).data());
        }
    }

    /** Follows the clock back through copies and inverters. */
    private Edge edgeOf(Design.FlipFlop flipFlop) {
        Edge edge = new Edge(flipFlop.clock(), flipFlop.rising());
        for (int steps = 0; drivers[edge.clock()] >= 0; steps++) {
            int driver = drivers[edge.clock()];
            flipFlop.place()
                    .require(
                            driver < design.cells.size()
                                    && steps < design.cells.size()
                                    && design.cells.get(driver).inputs().length == 1
                                    && design.cells.get(driver).outputs().length == 1,
                            () -> "the clock of " + design.describe(flipFlop.named())
                                    + " comes from logic; use an enable, and let the clock be an input");
            Design.Cell cell = design.cells.get(driver);
            boolean inverts =
                    cell.logic().apply(new CircuitBuilder().zeros(1)).get(0).isAlways(true);
            edge = new Edge(cell.inputs()[0], edge.rising() ^ inverts);
        }
        boolean isInput = drivers[edge.clock()] == GIVEN && edge.clock() >= Design.CONSTANTS;
        flipFlop.place()
                .require(isInput, () -> "the clock of " + design.describe(flipFlop.named()) + " is not an input");
        return edge;
    }

    /** Visits each cell once, after the cells that it reads. It keeps its own stack, since chains can be millions long. */
    private final class Walk {
        private final BitSet entered = new BitSet();
        private final BitSet finished = new BitSet();
        private final Deque<Visit> stack = new ArrayDeque<>();
        private final Consumer<Design.Cell> onCell;
        private final Consumer<Design.FlipFlop> onFlipFlop;

        private record Visit(int cell, PrimitiveIterator.OfInt operands) {}

        Walk(Consumer<Design.Cell> onCell, Consumer<Design.FlipFlop> onFlipFlop) {
            this.onCell = onCell;
            this.onFlipFlop = onFlipFlop;
        }

        void from(Place reader, int... nets) {
            for (int net : nets) {
                enter(net, reader);
                while (!stack.isEmpty()) {
                    Visit visit = stack.element();
                    Design.Cell cell = design.cells.get(visit.cell());
                    if (visit.operands().hasNext()) {
                        enter(visit.operands().nextInt(), cell.place());
                    } else {
                        finished.set(stack.pop().cell());
                        onCell.accept(cell);
                    }
                }
            }
        }

        private void enter(int net, Place reader) {
            int driver = drivers[net];
            reader.require(driver != UNDRIVEN, () -> design.describe(net) + " is read, but nothing drives it");
            if (driver == GIVEN || finished.get(driver)) {
                return;
            }
            if (driver >= design.cells.size()) {
                finished.set(driver);
                onFlipFlop.accept(design.flipFlops.get(driver - design.cells.size()));
                return;
            }
            Design.Cell cell = design.cells.get(driver);
            cell.place()
                    .require(
                            !entered.get(driver),
                            () -> design.describe(net) + " depends on itself, in a loop without a flip-flop");
            entered.set(driver);
            stack.push(new Visit(driver, Arrays.stream(cell.inputs()).iterator()));
        }
    }
}
