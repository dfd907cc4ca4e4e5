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
import java.util.stream.IntStream;

/**
 * Routes outputs under a protocol that hands each role its own part of the output. Of a shared output's holders, all but the
 * last draw their shares and give them as inputs, and the last gets what completes them.
 */
final class PartForEachRoleRoute implements OutputRoute {
    /** One role's outputs: it draws the {@code drawn} ones, and the protocol computes the others. */
    private record Recipient(List<Port> outputs, List<Port> drawn, List<Port> computed, int agreementBits) {}

    private final List<Recipient> recipients;

    PartForEachRoleRoute(JobDefinition job, int agreementBits) {
        this.recipients = job.parties().stream()
                .map(party -> {
                    List<Port> outputs = job.outputsOf(party);
                    List<Port> drawn = outputs.stream()
                            .filter(port -> draws(job, party, port))
                            .toList();
                    List<Port> computed = outputs.stream()
                            .filter(port -> !drawn.contains(port))
                            .toList();
                    // A party must also hear if its hidden outputs were turned to zeros.
                    boolean getsNothing =
                            outputs.isEmpty() && job.hiddenOutputs().isEmpty();
                    return new Recipient(outputs, drawn, computed, getsNothing ? 0 : agreementBits);
                })
                .toList();
    }

    @Override
    public int addedBits(int role) {
        return Port.totalWidth(recipients.get(role).drawn());
    }

    @Override
    public Wires wire(CircuitBuilder builder, Map<Port, Wires> results, Wires agreement, List<Wires> fresh) {
        Map<Port, Wires> values = new LinkedHashMap<>(results);
        for (int role = 0; role < recipients.size(); role++) {
            PortValues.pad(values, recipients.get(role).drawn(), fresh.get(role));
        }
        return Wires.concat(recipients.stream()
                .map(recipient -> PortValues.join(recipient.computed(), values, Wires::concat)
                        .append(agreement.slice(0, recipient.agreementBits())))
                .toList());
    }

    @Override
    public List<Port> plainOutputs() {
        return recipients.stream()
                .flatMap(recipient -> recipient.computed().stream())
                .toList();
    }

    @Override
    public List<Integer> ownOutputBits() {
        return recipients.stream()
                .map(recipient -> Port.totalWidth(recipient.computed()) + recipient.agreementBits())
                .toList();
    }

    @Override
    public List<Bits> deliver(int role, List<Bits> results, List<Bits> drawn, Channel channel, Toolkit toolkit) {
        return IntStream.range(0, results.size())
                .mapToObj(i -> assemble(recipients.get(role), results.get(i), drawn.get(i)))
                .toList();
    }

    private static Bits assemble(Recipient recipient, Bits result, Bits shares) {
        Map<Port, Bits> values = PortValues.split(recipient.computed(), result::slice);
        values.putAll(PortValues.split(recipient.drawn(), shares::slice));
        return PortValues.join(recipient.outputs(), values, Bits::concat)
                .append(result.slice(Port.totalWidth(recipient.computed()), recipient.agreementBits()));
    }

    private static boolean draws(JobDefinition job, String party, Port output) {
        Access holders = job.recipientsOf(output);
        List<String> later = job.parties()
                .subList(job.parties().indexOf(party) + 1, job.parties().size());
        return holders.mode() == Access.Mode.SHARED && later.stream().anyMatch(holders::includes);
    }
}
