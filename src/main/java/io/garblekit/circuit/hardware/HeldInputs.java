package io.garblekit.circuit.hardware;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/** Turns a flat design into a circuit that holds its inputs for all cycles, and gives the outputs after the last clock edge. */
public final class HeldInputs {
    /** Names no input as the reset, and lets flip-flops without an initial value start at 0. */
    public static final String NO_RESET = "none";

    private final Design design;
    private final Logic logic;
    private final List<Buses.Bus> inputs;
    private final List<Buses.Bus> outputs;

    private HeldInputs(Design design, Port.Format format) {
        this.design = design;
        this.logic = new Logic(design);
        this.inputs = new ArrayList<>(Buses.of(design.inputs, format));
        this.outputs = Buses.of(design.outputs, format);
    }

    /** {@code reset} names an input that is active for one cycle before the others: high or, after a {@code !}, low. */
    public static Circuit circuit(Design design, Port.Format format, OptionalInt cycles, Optional<String> reset) {
        HeldInputs held = new HeldInputs(design, format);
        held.removeClock();
        if (held.logic.flipFlops().isEmpty()) {
            design.place.require(
                    reset.isEmpty(), () -> "reset is for a circuit with flip-flops, and this one has none");
            return held.logic
                    .circuit(Buses.netsOf(held.inputs), Buses.netsOf(held.outputs))
                    .withPorts(Buses.portsOf(held.inputs), Buses.portsOf(held.outputs));
        }
        return held.repeated(
                cycles.orElseThrow(
                        () -> design.place.error("it has flip-flops; say how many clock cycles it runs with cycles=N")),
                reset);
    }

    private Circuit repeated(int cycles, Optional<String> reset) {
        Optional<String> resetInput = reset.filter(name -> !name.equals(NO_RESET));
        int[] resetNet =
                resetInput.map(name -> removeReset(name.replaceFirst("^!", ""))).orElse(new int[0]);
        boolean activeLow = resetInput.filter(name -> name.startsWith("!")).isPresent();
        int[] lowAtRest = activeLow ? new int[0] : resetNet;
        int[] highAtRest = activeLow ? resetNet : new int[0];
        int[] held = Buses.netsOf(inputs);
        int[] before = Nets.concat(held, logic.flipFlopNets(Design.FlipFlop::state));
        design.place.require(
                before.length <= Port.MAX_WIDTH,
                () -> "its flip-flops and input bits number " + before.length + " together; the limit is "
                        + Port.MAX_WIDTH);
        int[] after = Nets.concat(held, logic.flipFlopNets(Design.FlipFlop::data));

        CircuitBuilder builder = new CircuitBuilder();
        Wires state = Wires.concat(inputs.stream()
                        .map(input -> builder.input(input.port()))
                        .toList())
                .append(Wires.of(
                        logic.flipFlops().size(),
                        i -> builder.constant(startsSet(logic.flipFlops().get(i), reset.isPresent()))));
        if (resetInput.isPresent()) {
            state = builder.call(logic.circuit(before, after, highAtRest, lowAtRest), state);
        }
        state = builder.repeat(logic.circuit(before, after, lowAtRest, highAtRest), state, cycles);
        Wires results = builder.call(logic.circuit(before, Buses.netsOf(outputs), lowAtRest, highAtRest), state);
        return builder.output("out", results, Port.Format.NUMBER_LSB_FIRST)
                .build()
                .withPorts(Buses.portsOf(inputs), Buses.portsOf(outputs));
    }

    /** A design that counts on its reset would silently compute something else from zeros. */
    private boolean startsSet(Design.FlipFlop flipFlop, boolean resetIsStated) {
        Integer value = design.initialValues.get(flipFlop.named());
        flipFlop.place()
                .require(
                        value != null || resetIsStated,
                        () -> "the flip-flop " + design.describe(flipFlop.named())
                                + " has no initial value; give it one, name the reset input with reset=NAME, or let it start at 0 with reset="
                                + NO_RESET);
        return Objects.equals(value, Design.ONE);
    }

    /** An input that nothing reads can only be told from a clock by the flip-flops that name it. */
    private void removeClock() {
        int clock = logic.clock();
        for (Buses.Bus input : inputs) {
            input.place()
                    .require(
                            input.nets().length == 1
                                    || Arrays.stream(input.nets()).noneMatch(net -> net == clock),
                            () -> "the clock must be an input of its own, and not a bit of "
                                    + input.port().name());
        }
        inputs.removeIf(input -> Arrays.equals(input.nets(), new int[] {clock}));
    }

    private int[] removeReset(String name) {
        Buses.Bus reset = inputs.stream()
                .filter(input -> input.port().name().equals(name) && input.nets().length == 1)
                .findFirst()
                .orElseThrow(() ->
                        design.place.error("reset names " + Place.quote(name) + ", which is not an input of one bit"));
        inputs.remove(reset);
        return reset.nets();
    }
}
