package io.garblekit.protocol.authenticated;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.security.CheatingException;
import java.util.List;

/** The evaluator's online steps. */
final class Evaluator extends OnlineRole {
    Evaluator(Run run, Ends ends) {
        super(run, ends);
    }

    void sendMaskedInputs(Planes planes, Channel channel) {
        if (planes.piece().items(Kind.EVALUATORS_INPUT) > 0) {
            try (Arena arena = toolkit.arena()) {
                channel.send(Steps.MASKED_INPUTS, arena.copyOf(ends.maskedInputs(planes)));
            }
        }
    }

    /** A label's lowest bit stands for its masked value from here on, so the garbler must not choose it for our inputs. */
    void receiveInputLabels(Planes planes, Channel channel) {
        Buffer own = planes.get(Plane.LABEL, Kind.EVALUATORS_INPUT);
        for (Buffer labels : List.of(planes.get(Plane.LABEL, Kind.GARBLERS_INPUT), own)) {
            if (labels.size() > 0) {
                channel.receive(Steps.INPUT_LABELS, labels);
            }
        }
        CheatingException.unless(
                WireLabels.coloursOf(own).equals(ends.maskedInputs(planes)),
                "an input label is not that of its masked value");
    }

    /** Evaluates, and sends the AND gates' masked values. */
    void evaluate(Planes planes, GateCheck check, Channel channel) {
        ends.readHidden(planes, Plane.LABEL);
        activeLabels.walk(
                planes,
                Plane.LABEL,
                Plane.LEFT_MAC,
                Plane.RIGHT_MAC,
                (span, gates) -> run.kernel()
                        .evaluate(gates, planes.get(Plane.MAC, span), run.hashKey(), run.indexOf(planes, span)));
        try (Arena arena = toolkit.arena()) {
            Buffer maskedValues = toolkit.lowestBits(planes.gates(Plane.LABEL), arena);
            if (maskedValues.size() > 0) {
                channel.send(Steps.MASKED_VALUES, maskedValues);
            }
            check.addKeys(planes, maskedValues);
        }
    }
}
