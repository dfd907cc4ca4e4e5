package io.garblekit.protocol.authenticated;

import io.garblekit.shares.Authenticator;
import io.garblekit.shares.Flight;

/** The whole protocol for each piece, for executions whose inputs are there. Each role's flights answer the other's one by one. */
final class Streaming {
    /** The flights of a piece that carry messages. */
    static final int FLIGHTS = 10;

    private Streaming() {}

    static PieceRunner.Script scriptFor(Run run, Authenticator party, Ends ends) {
        PieceRunner.Script role =
                run.role() == Authenticated.GARBLER ? asGarbler(run, party, ends) : asEvaluator(run, party, ends);
        return (planes, masks, arena) -> {
            ends.readHidden(planes, Plane.KEY);
            ends.readHidden(planes, Plane.MAC);
            return role.flights(planes, masks, arena);
        };
    }

    private static PieceRunner.Script asGarbler(Run run, Authenticator party, Ends ends) {
        Tables tables = new Tables(run);
        Garbler garbler = new Garbler(run, ends);
        return (planes, masks, arena) -> {
            GateCheck check = new GateCheck(run, party.nextDomain(), arena);
            return masks.followedBy(
                    Flight.NOTHING,
                    channel -> {
                        garbler.readHiddenZeroLabels(planes);
                        tables.garble(planes, channel);
                        garbler.receiveMaskedInputs(planes, channel);
                        garbler.sendInputLabels(planes, channel);
                    },
                    Flight.NOTHING,
                    channel -> {
                        check.receiveChallenge(channel);
                        garbler.followEvaluation(planes, check, channel);
                        check.verifyLabelsAndSendSum(channel);
                        garbler.showPeersOutputMasks(planes, channel);
                    },
                    Flight.NOTHING,
                    channel -> {
                        garbler.learnOwnOutputs(planes, channel);
                        ends.keepHidden(planes);
                    });
        };
    }

    private static PieceRunner.Script asEvaluator(Run run, Authenticator party, Ends ends) {
        Evaluator evaluator = new Evaluator(run, ends);
        return (planes, masks, arena) -> {
            GateCheck check = new GateCheck(run, party.nextDomain(), arena);
            return masks.followedBy(
                    channel -> evaluator.sendMaskedInputs(planes, channel),
                    Flight.NOTHING,
                    channel -> {
                        Tables.receive(run.toolkit(), planes, channel);
                        evaluator.receiveInputLabels(planes, channel);
                        check.sendChallenge(channel);
                        evaluator.evaluate(planes, check, channel);
                        check.sendLabelHash(channel);
                    },
                    Flight.NOTHING,
                    channel -> {
                        check.verifySum(channel);
                        evaluator.learnOwnOutputs(planes, channel);
                        evaluator.showPeersOutputMasks(planes, channel);
                        ends.keepHidden(planes);
                    },
                    Flight.NOTHING);
        };
    }
}
