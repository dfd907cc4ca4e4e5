package io.garblekit.engine.routing;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The public inputs of some executions, as one party has them. */
public record PublicInputs(List<Port> ports, List<Bits> executions) {
    public static final PublicInputs NONE = new PublicInputs(List.of(), List.of());

    /** Returns the message that announces them, unless the job has none. */
    public Optional<byte[]> toBytes(Arena arena) {
        if (ports.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(arena.concat(executions.stream().map(arena::copyOf).toArray(Buffer[]::new))
                .toArray());
    }

    /** Returns the name of the first input in which a peer's message differs. */
    public String firstDifferenceFrom(byte[] theirs) {
        Buffer message = Buffer.copyOf(theirs);
        for (int i = 0; i < executions.size(); i++) {
            Bits difference =
                    executions.get(i).xor(Bits.read(message.part(i, executions.size()), Port.totalWidth(ports)));
            for (Map.Entry<Port, Bits> input :
                    PortValues.split(ports, difference::slice).entrySet()) {
                if (!input.getValue().equals(Bits.zeros(input.getKey().width()))) {
                    return input.getKey().name();
                }
            }
        }
        return "message's padding";
    }
}
