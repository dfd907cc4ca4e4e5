package io.garblekit.protocol.lego;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Serials;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A in Eval. */
final class GarblerExecution extends Execution {
    private List<InputTray> trays = List.of();
    private @Nullable Buffer inputItems;

    GarblerExecution(Site site, Computation computation, Terminals terminals, Bits input, Buffer hiddenInputs) {
        super(site, computation, terminals, input, hiddenInputs);
    }

    @Override
    void exchangeCorrection(Channel channel) {
        trays = terminals.inputTrays(arena);
        Serials.require(terminals.serial(), channel, arena);
        inputItems = inputItems(
                trays,
                Bits.read(channel.receive(Steps.CORRECTION, arena.take(Bits.bytesFor(evaluatorBits))), evaluatorBits));
    }

    @Override
    Buffer inputItems() {
        return requireNonNull(inputItems);
    }

    @Override
    void exchangeKeys(Channel stream) {
        Buffer zeros = site.code()
                .values(Terminals.join(trays, InputTray::wires, arena), arena)
                .slice(0, garblerBits * Buffer.BLOCK);
        stream.send(Steps.INPUT_KEYS, toolkit.xorWhere(zeros, site.delta().slice(0, Buffer.BLOCK), input));
    }

    @Override
    void evaluate(Layer layer) {}

    @Override
    Bits finish(Buffer decoders, Buffer hiddenOutputs) {
        keepHiddenKeys(hiddenOutputs);
        return Bits.zeros(0);
    }
}
