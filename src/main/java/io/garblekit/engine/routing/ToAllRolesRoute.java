package io.garblekit.engine.routing;

import io.garblekit.channel.Channel;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Bits;
import io.garblekit.primitive.Toolkit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Routes outputs under a protocol that gives both roles the same, correct output. What only one of them may learn comes out
 * under that role's one-time pad. A shared output comes out under both pads, and the first role's pad is its share.
 */
final class ToAllRolesRoute implements OutputRoute {
    private final List<List<Port>> outputs;
    private final List<Port> revealed;
    private final List<Port> shared;
    private final List<List<Port>> padded;
    private final int agreementBits;

    ToAllRolesRoute(JobDefinition job, int agreementBits) {
        this.outputs = job.parties().stream().map(job::outputsOf).toList();
        this.revealed = job.outputsWhere(access -> !access.parties().isEmpty());
        this.shared = revealed.stream()
                .filter(port -> job.recipientsOf(port).mode() == Access.Mode.SHARED)
                .toList();
        this.padded = outputs.stream()
                .map(own -> own.stream()
                        .filter(port -> shared.contains(port)
                                || job.recipientsOf(port).parties().size() == 1)
                        .toList())
                .toList();
        this.agreementBits = agreementBits;
    }

    @Override
    public int addedBits(int role) {
        return Port.totalWidth(padded.get(role));
    }

    @Override
    public Wires wire(CircuitBuilder builder, Map<Port, Wires> results, Wires agreement, List<Wires> fresh) {
        Map<Port, Wires> values = new LinkedHashMap<>(results);
        for (int role = 0; role < padded.size(); role++) {
            PortValues.pad(values, padded.get(role), fresh.get(role));
        }
        return PortValues.join(revealed, values, Wires::concat).append(agreement);
    }

    @Override
    public List<Port> plainOutputs() {
        return revealed;
    }

    /** The protocol draws the pads, so that their labels can travel offline. */
    @Override
    public int drawnByProtocol(int role) {
        return addedBits(role);
    }

    @Override
    public List<Bits> deliver(int role, List<Bits> results, List<Bits> drawn, Channel channel, Toolkit toolkit) {
        return results.stream().map(result -> unpad(role, result)).toList();
    }

    private Bits unpad(int role, Bits result) {
        int outputBits = Port.totalWidth(revealed);
        Bits pads = result.slice(outputBits + agreementBits, addedBits(role));
        Map<Port, Bits> values = PortValues.split(revealed, result::slice);
        PortValues.split(padded.get(role), pads::slice)
                .forEach((port, pad) -> values.merge(
                        port, pad, role == 0 && shared.contains(port) ? (value, share) -> share : Bits::xor));
        return PortValues.join(outputs.get(role), values, Bits::concat).append(result.slice(outputBits, agreementBits));
    }
}
