package io.garblekit.protocol.threeparty;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import java.util.List;

/** What the evaluator has from a batch: its own outputs, and the labels of each garbler's. */
final class Results {
    private final Batch batch;
    private final Bits[] own;
    private final List<Buffer> garblers;

    Results(Batch batch, Arena arena) {
        this.batch = batch;
        this.own = new Bits[batch.size()];
        this.garblers = ThreeParty.GARBLERS.stream()
                .map(garbler -> arena.take(batch.size(), batch.layout().outputBits(garbler) * Buffer.BLOCK))
                .toList();
    }

    /** Step 6: soft decoding. */
    void put(int execution, Buffer outputLabels, Buffer decoding) {
        Layout layout = batch.layout();
        own[execution] = batch.garbling()
                .decode(
                        layout.outputsOf(ThreeParty.EVALUATOR, outputLabels),
                        Bits.read(decoding, layout.outputBits(ThreeParty.EVALUATOR)));
        for (int garbler : ThreeParty.GARBLERS) {
            garblers.get(garbler).part(execution, batch.size()).copyFrom(layout.outputsOf(garbler, outputLabels));
        }
    }

    /** This ends step 5. Both garblers know every label, so each gets those of its own output and no others. */
    List<Bits> deliver() {
        for (int garbler : ThreeParty.GARBLERS) {
            if (garblers.get(garbler).size() > 0) {
                batch.environment().channelTo(garbler).send(Steps.OUTPUT_LABELS, garblers.get(garbler));
            }
        }
        return List.of(own);
    }
}
