package io.garblekit.protocol.lego;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.common.Serials;
import io.garblekit.protocol.spi.Computation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The garbler, A, in the paper's Eval. */
final class GarblerExecution extends Execution {
    private List<InputTray> trays = List.of();
    private @Nullable Buffer inputItems;

    GarblerExecution(PartyState party, Computation computation, CircuitEnds ends, Bits input, Buffer hiddenInputs) {
        super(party, computation, ends, input, hiddenInputs);
    }

    @Override
    void exchangeCorrection(Channel channel) {
        trays = ends.inputTrays(arena);
        Serials.require(ends.serial(), channel, arena);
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
        Buffer zeros = party.code()
                .values(CircuitEnds.join(trays, InputTray::wires, arena), arena)
                .slice(0, garblerBits * Buffer.BLOCK);
        stream.send(Steps.INPUT_KEYS, toolkit.xorWhere(zeros, party.delta().slice(0, Buffer.BLOCK), input));
    }

    @Override
    void evaluate(Layer layer) {}

    @Override
    Bits finish(Buffer decoders, Buffer hiddenOutputs) {
        keepHiddenKeys(hiddenOutputs);
        return Bits.zeros(0);
    }
}
