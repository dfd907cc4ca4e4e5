package io.garblekit.protocol.authenticated;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.shares.Authenticator;
import io.garblekit.shares.Buckets;
import io.garblekit.shares.Flight;
import io.garblekit.shares.FreshShares;
import io.garblekit.shares.Multiplication;
import io.garblekit.shares.Shares;
import java.util.ArrayList;
import java.util.List;

/**
 * The part of the protocol that both parties do alike. It gives each wire a shared mask, multiplies the masks of each AND gate's
 * operands, and shows each input's mask to its owner.
 */
final class Masks {
    private final Run run;
    private final Authenticator party;
    private final Slots keys;
    private final Slots macs;

    Masks(Run run, Authenticator party) {
        this.run = run;
        this.party = party;
        // The constant true has a mask of 1, and NOT adds that to a mask.
        this.keys = new Slots(run.computation(), run.lanes(), run.delta(), run.arena());
        this.macs = run.newSlots();
    }

    /** The flights of one piece. */
    record OfPiece(List<Flight> beforeGarbling, Flight lastMessage, Flight lastCheck) {
        /** Returns a whole conversation. The first two given flights go with the masks' last message, and follow their last check. */
        List<Flight> followedBy(Flight withLastMessage, Flight afterLastCheck, Flight... later) {
            List<Flight> all = new ArrayList<>(beforeGarbling);
            all.add(lastMessage.then(withLastMessage));
            all.add(lastCheck.then(afterLastCheck));
            all.addAll(List.of(later));
            return all;
        }
    }

    OfPiece of(Planes planes, Buckets buckets, Arena arena) {
        FreshShares fresh = new FreshShares(party, allocateFresh(planes, arena), arena);
        Multiplication products = new Multiplication(party, buckets, arena);
        Shares left = new Shares(planes.gates(Plane.LEFT_KEY), planes.gates(Plane.LEFT_MAC));
        Shares right = new Shares(planes.gates(Plane.RIGHT_KEY), planes.gates(Plane.RIGHT_MAC));
        Shares outputs = new Shares(planes.gates(Plane.KEY), planes.gates(Plane.MAC));
        Flight open = channel -> {
            fresh.verify(channel);
            trace(planes);
            products.sendBits(channel, left, right);
            showPeersInputMasks(planes, channel);
        };
        Flight multiply = channel -> {
            products.addProducts(channel, left, right, outputs);
            learnOwnInputMasks(planes, channel);
        };
        return new OfPiece(
                List.of(fresh::sendCorrections, fresh::sendChallenge, fresh::sendAnswer, open, multiply),
                products::sendSums,
                products::verify);
    }

    private static Shares allocateFresh(Planes planes, Arena arena) {
        int count = Kind.FRESH.stream().mapToInt(planes.piece()::items).sum();
        Shares all = Shares.unset(FreshShares.roundUp(count), arena);
        int first = 0;
        for (Kind kind : Kind.FRESH) {
            Shares own = all.slice(first, planes.piece().items(kind));
            planes.put(Plane.KEY, kind, own.keys());
            planes.put(Plane.MAC, kind, own.macs());
            first += own.count();
        }
        return all;
    }

    /** XOR gates add masks. No mask depends on a product, so a whole piece is multiplied at once. */
    private void trace(Planes planes) {
        keys.walk(
                planes,
                Plane.KEY,
                Plane.LEFT_KEY,
                Plane.RIGHT_KEY,
                (span, gates) -> run.kernel().trace(gates));
        macs.walk(
                planes,
                Plane.MAC,
                Plane.LEFT_MAC,
                Plane.RIGHT_MAC,
                (span, gates) -> run.kernel().trace(gates));
    }

    private void showPeersInputMasks(Planes planes, Channel channel) {
        run.openings().send(channel, Steps.INPUT_MASKS, planes.get(Plane.MAC, Kind.inputOf(1 - run.role())));
    }

    private void learnOwnInputMasks(Planes planes, Channel channel) {
        Kind own = Kind.inputOf(run.role());
        Bits masks = run.openings().receive(channel, Steps.INPUT_MASKS, planes.get(Plane.KEY, own));
        Buffer kept = planes.get(Plane.MASK, own);
        kept.wipe();
        run.toolkit().xorWhere(kept, run.delta(), masks);
    }
}
