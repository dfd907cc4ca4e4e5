package io.garblekit.protocol.authenticated;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import java.util.List;

/** The garbler's online steps. */
final class Garbler extends OnlineRole {
    Garbler(Run run, Ends ends) {
        super(run, ends);
    }

    /** Sets the hidden inputs' labels of 0, for garbling. */
    void readHiddenZeroLabels(Planes planes) {
        ends.readHidden(planes, Plane.LABEL);
        Buffer labels = planes.get(Plane.LABEL, Kind.HIDDEN_INPUT);
        toolkit.xorWhere(labels, run.delta(), WireLabels.coloursOf(labels));
    }

    void receiveMaskedInputs(Planes planes, Channel channel) {
        activate(planes.get(Plane.LABEL, Kind.EVALUATORS_INPUT), Steps.MASKED_INPUTS, channel);
    }

    /** The labels of the garbler's own inputs carry their masked values. */
    void sendInputLabels(Planes planes, Channel channel) {
        Buffer own =
                toolkit.xorWhere(planes.get(Plane.LABEL, Kind.GARBLERS_INPUT), run.delta(), ends.maskedInputs(planes));
        for (Buffer labels : List.of(own, planes.get(Plane.LABEL, Kind.EVALUATORS_INPUT))) {
            if (labels.size() > 0) {
                channel.send(Steps.INPUT_LABELS, labels);
            }
        }
    }

    /** Takes the evaluator's word for the AND gates' masked values, and works out the labels of all wires from those. */
    void followEvaluation(Planes planes, GateCheck check, Channel channel) {
        activate(planes.gates(Plane.LABEL), Steps.MASKED_VALUES, channel);
        ends.readHidden(planes, Plane.LABEL);
        activeLabels.walk(
                planes,
                Plane.LABEL,
                Plane.LEFT_KEY,
                Plane.RIGHT_KEY,
                (span, gates) -> run.kernel().trace(gates));
        check.addMacs(planes);
    }

    /** Turns labels of 0 into those of the masked values that the evaluator sends. */
    private void activate(Buffer labels, Step step, Channel channel) {
        if (labels.size() > 0) {
            try (Arena arena = toolkit.arena()) {
                toolkit.xorWhere(
                        labels,
                        run.delta(),
                        channel.receive(step, arena.take(Bits.bytesFor(labels.size() / Buffer.BLOCK))));
            }
        }
    }
}
