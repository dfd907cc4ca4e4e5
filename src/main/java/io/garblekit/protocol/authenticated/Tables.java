package io.garblekit.protocol.authenticated;

import io.garblekit.channel.Channel;
import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import java.util.List;

/**
 * Garbles pieces whose masks have been multiplied. It needs no input. A gate's table is two rows, and the bit b with which the
 * evaluator makes each label's lowest bit the wire's masked value.
 */
final class Tables {
    private final Run run;
    private final Toolkit toolkit;
    private final Slots zeroLabels;

    Tables(Run run) {
        this.run = run;
        this.toolkit = run.toolkit();
        this.zeroLabels = run.newSlots();
    }

    /** The hidden inputs must have their labels of 0 already. */
    void garble(Planes planes, Channel channel) {
        try (Arena arena = toolkit.arena()) {
            for (Kind kind : List.of(Kind.GARBLERS_INPUT, Kind.EVALUATORS_INPUT)) {
                Buffer labels = planes.get(Plane.LABEL, kind);
                clearLowestBits(labels.copyFrom(toolkit.randomBytes(labels.size(), arena)), arena);
            }
            zeroLabels.walk(
                    planes,
                    Plane.LABEL,
                    Plane.LEFT_KEY,
                    Plane.RIGHT_KEY,
                    (span, gates) -> run.kernel()
                            .garble(
                                    gates,
                                    planes.get(Plane.KEY, span),
                                    run.hashKey(),
                                    run.indexOf(planes, span),
                                    run.delta()));
            channel.send(Steps.TABLES, planes.gates(Plane.RIGHT_KEY));
            channel.send(Steps.TABLES, planes.gates(Plane.LEFT_KEY));
            channel.send(Steps.LOWEST_BITS, clearLowestBits(planes.gates(Plane.LABEL), arena));
        }
    }

    /** The evaluator's side. It needs each part of a table only in a sum with one MAC. */
    static void receive(Toolkit toolkit, Planes planes, Channel channel) {
        try (Arena arena = toolkit.arena()) {
            int gates = planes.piece().items(Kind.GATES);
            Buffer row = arena.takeDirty(gates * Buffer.BLOCK);
            toolkit.xor(planes.gates(Plane.RIGHT_MAC), channel.receive(Steps.TABLES, row));
            toolkit.xor(planes.gates(Plane.LEFT_MAC), channel.receive(Steps.TABLES, row));
            Buffer bits = channel.receive(Steps.LOWEST_BITS, arena.take(Bits.bytesFor(gates)));
            toolkit.xorWhere(planes.gates(Plane.MAC), lowestBit(arena), bits);
        }
    }

    /** Returns the bits that the labels had. */
    private Buffer clearLowestBits(Buffer labels, Arena arena) {
        Buffer bits = toolkit.lowestBits(labels, arena);
        toolkit.xorWhere(labels, lowestBit(arena), bits);
        return bits;
    }

    private static Buffer lowestBit(Arena arena) {
        return arena.copyOf(Bits.of(ShareKernel.DELTA_BITS, bit -> bit == 0 ? 1 : 0));
    }
}
