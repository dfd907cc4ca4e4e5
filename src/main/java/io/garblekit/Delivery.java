package io.garblekit;

import io.garblekit.channel.Step;
import io.garblekit.circuit.Port;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import java.util.List;
import java.util.stream.IntStream;

/** Runs a batch around the protocol: compares the public inputs before it, and gets each role its outputs after it. */
record Delivery(Wiring wiring, Run run, Peers peers, Toolkit toolkit) {
    static final Step PUBLIC_INPUTS = new Step("call/public-inputs", "the public inputs");

    /** One batch of the protocol. */
    interface Run {
        List<Bits> compute(List<Bits> inputs, Runnable hearCall);
    }

    /** The public inputs ride with the first messages, so an honest mistake is named before any label is sent. */
    List<Bits> compute(List<Bits> inputs, Runnable hearCall) {
        int role = peers.role();
        List<Bits> publicParts =
                inputs.stream().map(input -> wiring.publicPart(role, input)).toList();
        boolean compares = !wiring.publicInputs().isEmpty();
        if (compares) {
            announce(publicParts);
        }
        Runnable hearPeer = () -> {
            hearCall.run();
            if (compares) {
                hear(publicParts);
            }
        };
        OutputRoute.Run protocol = whole -> run.compute(whole, hearPeer);
        return wiring.route().deliver(role, inputs, protocol, peers.last(), toolkit).stream()
                .map(delivered -> wiring.outputsOf(role, delivered))
                .toList();
    }

    private void announce(List<Bits> own) {
        try (Arena arena = toolkit.arena()) {
            Buffer message = arena.take(own.size(), Bits.bytesFor(own.get(0).length()));
            IntStream.range(0, own.size()).forEach(i -> own.get(i).writeTo(message.part(i, own.size())));
            peers.sendIfFirst(PUBLIC_INPUTS, message);
        }
    }

    private void hear(List<Bits> own) {
        try (Arena arena = toolkit.arena()) {
            Buffer room = arena.take(own.size(), Bits.bytesFor(own.get(0).length()));
            peers.hearFromFirst(PUBLIC_INPUTS, room, (peer, message) -> compare(own, message));
        }
    }

    private void compare(List<Bits> own, Buffer message) {
        List<Port> ports = wiring.publicInputs();
        int bits = Port.totalWidth(ports);
        for (int i = 0; i < own.size(); i++) {
            Outputs ours = new Outputs(ports, own.get(i));
            Outputs theirs = new Outputs(ports, Bits.read(message.part(i, own.size()), bits));
            for (Port port : ports) {
                if (!ours.bits(port.name()).equals(theirs.bits(port.name()))) {
                    throw new Terms.Mismatch("the parties differ in the public input " + port.name());
                }
            }
        }
    }
}
