package io.garblekit.protocol.lego;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Computation;
import java.util.List;

/** One party's side of Eval (Figure 2). The circuit's inputs are the garbler's, the evaluator's, and the hidden ones. */
abstract sealed class Execution implements AutoCloseable permits GarblerExecution, EvaluatorExecution {
    final PartyState party;
    final Toolkit toolkit;
    final Computation computation;
    final CircuitEnds ends;
    final Bits input;
    final Buffer hiddenInputs;
    final Arena arena;
    final int garblerBits;
    final int evaluatorBits;

    Execution(PartyState party, Computation computation, CircuitEnds ends, Bits input, Buffer hiddenInputs) {
        this.party = party;
        this.toolkit = party.toolkit();
        this.computation = computation;
        this.ends = ends;
        this.input = input;
        this.hiddenInputs = hiddenInputs;
        this.arena = toolkit.arena();
        this.garblerBits = computation.inputBits(Lego.GARBLER);
        this.evaluatorBits = computation.inputBits(Lego.EVALUATOR);
    }

    /** Step 1: the evaluator sends e. After it, {@link #inputItems} can be had. */
    abstract void exchangeCorrection(Channel channel);

    /** Returns the commitments to D_i = r⁰ ⊕ K⁰ ⊕ e·Δ, and then to the solders of the hidden inputs. */
    abstract Buffer inputItems();

    /** The garbler sends its own keys. The input items have been opened. */
    abstract void exchangeKeys(Channel stream);

    abstract void evaluate(Layer layer);

    /** Takes the opened decoders. Returns the revealed outputs, and fills in the hidden ones. */
    abstract Bits finish(Buffer decoders, Buffer hiddenOutputs);

    final Buffer decoders() {
        return ends.decoders(computation.revealedBits(), arena);
    }

    final Buffer inputItems(List<InputTray> trays, Bits correction) {
        int itemBytes = party.code().itemBytes();
        int hiddenBits = computation.hiddenInputBits();
        Buffer items = CircuitEnds.join(trays, InputTray::wires, arena)
                .slice(garblerBits * itemBytes, (evaluatorBits + hiddenBits) * itemBytes);
        Cursor fields = items.cursor();
        Buffer transfers = CircuitEnds.join(trays, InputTray::transfers, arena)
                .slice(garblerBits * itemBytes, evaluatorBits * itemBytes);
        toolkit.xorWhere(toolkit.xor(fields.next(transfers.size()), transfers), party.delta(), correction);
        for (int wire = 0; wire < hiddenBits; wire++) {
            toolkit.xor(
                    fields.next(itemBytes), hiddenInputs.part(wire, hiddenBits).slice(0, itemBytes));
        }
        return items;
    }

    /** A hidden wire starts with the commitment to its key of 0. */
    final void keepHiddenKeys(Buffer hiddenOutputs) {
        int count = computation.hiddenOutputBits();
        int itemBytes = party.code().itemBytes();
        Buffer keys = ends.outputKeys(computation.revealedBits(), count, arena);
        for (int wire = 0; wire < count; wire++) {
            hiddenOutputs.part(wire, count).put(0, keys, wire * itemBytes, itemBytes);
        }
    }

    @Override
    public final void close() {
        arena.close();
    }
}
