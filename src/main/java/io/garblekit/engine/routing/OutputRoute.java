package io.garblekit.engine.routing;

import io.garblekit.channel.Channel;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Bits;
import io.garblekit.primitive.Toolkit;
import java.util.List;
import java.util.Map;

/** How each role gets its own outputs, and no others, from the one output of a protocol. */
sealed interface OutputRoute permits ToLastRoleRoute, ToAllRolesRoute, PartForEachRoleRoute {
    /** Returns how many secret, uniform bits the route adds to a role's input. */
    int addedBits(int role);

    /** Returns how many of those the protocol draws itself. The engine draws the others. */
    default int drawnByProtocol(int role) {
        return 0;
    }

    /** Builds the protocol's output from the circuit's results. {@code agreement} is one wire or none, and follows each role's outputs. */
    Wires wire(CircuitBuilder builder, Map<Port, Wires> results, Wires agreement, List<Wires> fresh);

    /** Returns the outputs of which the protocol's output consists, in order, if the route adds no bits. */
    List<Port> plainOutputs();

    /** Returns the size of each role's part of the output, if the protocol hands out parts. */
    default List<Integer> ownOutputBits() {
        return List.of();
    }

    /** Turns the protocol's results, and the bits drawn for them, into the role's outputs and the agreement bit. */
    List<Bits> deliver(int role, List<Bits> results, List<Bits> drawn, Channel channel, Toolkit toolkit);

    /** Returns how much the last role must send on after each execution, in a round of its own. */
    default int forwardedBytes() {
        return 0;
    }
}
