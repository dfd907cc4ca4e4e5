package io.garblekit.protocol.lego;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.protocol.common.Serials;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.security.CheatingException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * B in Eval. A bad gate can misbehave on chosen inputs only, so whether one did is a secret: the inputs are extracted and
 * the function is computed in the clear every time, and a mask picks the result.
 *
 * <p>A hidden wire needs no history. If Δ was unknown when it was made, its key is right, and the input bucket that it
 * meets next can read it. Otherwise it carries Δ and its value.
 */
final class EvaluatorExecution extends Execution {
    /** After its commitment a hidden wire has these blocks: its key; Δ or zero; and with Δ, its value. */
    static final int HIDDEN_BLOCKS = 3;

    private static final int HIDDEN_KEY = 0;
    private static final int HIDDEN_DELTA = 1;
    private static final int HIDDEN_VALUE = 2;

    private final CompiledCircuit circuit;
    private final Buffer labels;

    /** It is zero until some bucket gives Δ away. */
    private final Buffer delta;

    private List<InputTray> trays = List.of();
    private @Nullable Buffer inputItems;
    private @Nullable Buffer inputKeys;

    EvaluatorExecution(PartyState party, Computation computation, CircuitEnds ends, Bits input, Buffer hiddenInputs) {
        super(party, computation, ends, input, hiddenInputs);
        this.circuit = computation.circuit().compiled();
        this.labels = arena.blocks(circuit.slots());
        this.delta = arena.blocks(1);
    }

    @Override
    void exchangeCorrection(Channel channel) {
        trays = ends.inputTrays(arena);
        Bits choices = Bits.concat(trays.stream()
                .map(tray -> Bits.read(tray.choices(), Trays.INPUTS))
                .toList());
        Bits correction = input.xor(choices.slice(garblerBits, evaluatorBits));
        Serials.send(ends.serial(), channel, arena);
        channel.send(Steps.CORRECTION, arena.copyOf(correction));
        inputItems = inputItems(trays, correction);
    }

    @Override
    Buffer inputItems() {
        return requireNonNull(inputItems);
    }

    @Override
    void exchangeKeys(Channel stream) {
        Buffer keys = CircuitEnds.join(trays, InputTray::strings, arena);
        Cursor fields = keys.cursor();
        stream.receive(Steps.INPUT_KEYS, fields.next(garblerBits * Buffer.BLOCK));
        int hiddenBits = computation.hiddenInputBits();
        keys.slice((garblerBits + evaluatorBits) * Buffer.BLOCK, hiddenBits * Buffer.BLOCK)
                .copyFrom(hiddenField(HIDDEN_KEY));
        toolkit.xor(
                fields.next((evaluatorBits + hiddenBits) * Buffer.BLOCK),
                party.code().values(inputItems(), arena));

        // A false OT string spoils both keys of a wire alike, so this says nothing of the evaluator's input.
        Bits accepted = forEachTray(keys, (tray, part) -> tray.accepts(toolkit, part, arena))
                .slice(0, garblerBits + evaluatorBits);
        CheatingException.unless(
                accepted.equals(Bits.ones(accepted.length())), "the authenticators refuse an input key");
        labels.put(circuit.firstInputSlot() * Buffer.BLOCK, keys, 0, circuit.inputBits() * Buffer.BLOCK);
        inputKeys = keys;
    }

    @Override
    void evaluate(Layer layer) {
        layer.evaluate(labels, delta);
    }

    @Override
    Bits finish(Buffer decoders, Buffer hiddenOutputs) {
        int revealed = computation.revealedBits();
        Buffer outputKeys = labels.slice(circuit.firstOutputSlot() * Buffer.BLOCK, circuit.outputBits() * Buffer.BLOCK);
        Bits decoded = WireLabels.coloursOf(outputKeys.slice(0, revealed * Buffer.BLOCK))
                .xor(WireLabels.coloursOf(party.code().values(decoders, arena)))
                .xor(ends.blinderBits(revealed, arena));

        Bits recovered = toolkit.evaluate(circuit, extractInputs());
        keepHidden(hiddenOutputs, outputKeys, recovered);
        return recovered.slice(0, revealed).ifSetElse(-(delta.getByte(0) & 1), decoded);
    }

    /** Returns the garbler's inputs if Δ is known, which its lowest bit tells, and otherwise garbage. */
    private Bits extractInputs() {
        int hiddenBits = computation.hiddenInputBits();
        Buffer carried = hiddenField(HIDDEN_DELTA);
        Bits known = WireLabels.coloursOf(carried);
        for (int wire = 0; wire < hiddenBits; wire++) {
            delta.putIfSet(-known.get(wire), 0, carried.item(wire, Buffer.BLOCK));
        }
        Bits extracted =
                forEachTray(requireNonNull(inputKeys), (tray, part) -> tray.meanings(toolkit, part, delta, arena));
        Bits values = WireLabels.coloursOf(hiddenField(HIDDEN_VALUE));
        Bits hidden = Bits.of(
                hiddenBits,
                wire -> (known.get(wire) & values.get(wire))
                        | (~known.get(wire) & extracted.get(garblerBits + evaluatorBits + wire)));
        return Bits.concat(List.of(extracted.slice(0, garblerBits), input, hidden));
    }

    private void keepHidden(Buffer hiddenOutputs, Buffer outputKeys, Bits recovered) {
        keepHiddenKeys(hiddenOutputs);
        int count = computation.hiddenOutputBits();
        for (int wire = 0; wire < count; wire++) {
            int output = computation.revealedBits() + wire;
            Buffer blocks =
                    hiddenOutputs.part(wire, count).slice(party.code().itemBytes(), HIDDEN_BLOCKS * Buffer.BLOCK);
            blocks.item(HIDDEN_KEY, Buffer.BLOCK).copyFrom(outputKeys.item(output, Buffer.BLOCK));
            blocks.item(HIDDEN_DELTA, Buffer.BLOCK).copyFrom(delta);
            blocks.putByte(HIDDEN_VALUE * Buffer.BLOCK, recovered.get(output));
        }
    }

    private Buffer hiddenField(int field) {
        int itemBlocks = party.code().itemBlocks();
        return new Components(toolkit).field(hiddenInputs, itemBlocks + field, itemBlocks + HIDDEN_BLOCKS, arena);
    }

    private Bits forEachTray(Buffer keys, BiFunction<InputTray, Buffer, Bits> work) {
        return Bits.concat(IntStream.range(0, trays.size())
                .mapToObj(tray -> work.apply(trays.get(tray), keys.part(tray, trays.size())))
                .toList());
    }
}
