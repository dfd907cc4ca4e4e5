package io.garblekit;

import io.garblekit.channel.Channel;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Bits;
import io.garblekit.primitive.Toolkit;
import java.util.List;
import java.util.Map;

/** How each role gets its own outputs, and no others, from the one output of a protocol. */
sealed interface OutputRoute permits SealedRoute, PaddedRoute, DirectRoute {
    /** One batch of the protocol. */
    interface Run {
        List<Bits> apply(List<Bits> inputs);
    }

    /** The secret, uniform bits that the route adds to a role's input. */
    int freshBits(int role);

    /**
     * The protocol's output.
     *
     * @param agreement one wire or none, which follows the outputs of each role that has any
     */
    Wires wire(CircuitBuilder builder, Map<Port, Wires> results, Wires agreement, List<Wires> fresh);

    /** For each role, how many of its fresh bits the protocol draws. */
    List<Integer> randomBits();

    /** See {@link io.garblekit.protocol.Computation#ownOutputBits}. */
    default List<Integer> ownOutputBits() {
        return List.of();
    }

    /** Runs the protocol on the inputs, and returns the role's outputs of each execution, with the agreement. */
    List<Bits> deliver(int role, List<Bits> inputs, Run protocol, Channel channel, Toolkit toolkit);

    /** What the last role must send on after each execution, in a round of its own. */
    int forwardedBytes();
}
