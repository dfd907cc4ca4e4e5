package io.garblekit.protocol.threeparty;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.RunningHash;
import io.garblekit.security.CheatingException;
import java.util.List;

/**
 * What both garblers must say alike, piece by piece, for one task. With the hashing technique (section 3.4) each sends one half
 * of a piece and a digest of the other halves so far; without it each sends the whole. The evaluator compares before it
 * uses a piece.
 */
final class CommonMessage {
    private final Batch batch;
    private final int task;
    private final Buffer claimed;

    /** Holds, for each garbler, the hash of the halves that it sends. */
    private final List<RunningHash> halves;

    CommonMessage(Batch batch, int task, Arena arena) {
        this.batch = batch;
        this.task = task;
        this.claimed = arena.take(Hash.BYTES);
        Domain domain = batch.context().child("halves", task);
        this.halves = ThreeParty.GARBLERS.stream()
                .map(garbler -> new RunningHash(batch.toolkit().hash(), domain.child("of", garbler), arena))
                .toList();
    }

    void send(Step step, Buffer piece) {
        Channel channel = batch.substream(ThreeParty.EVALUATOR, task);
        if (batch.layout().hashing()) {
            int other = 1 - batch.role();
            channel.send(step, halfOf(batch.role(), piece));
            channel.send(
                    Steps.DIGEST, halves.get(other).add(halfOf(other, piece)).digest());
        } else {
            channel.send(step, piece);
        }
    }

    /** Fills the buffer, and returns it. */
    Buffer receive(Step step, Buffer piece) {
        boolean alike = batch.layout().hashing() ? receiveHalves(step, piece) : receiveWholes(step, piece);
        CheatingException.unless(alike, "the garblers differ in their " + step + ", so one of them cheats");
        return piece;
    }

    private boolean receiveHalves(Step step, Buffer piece) {
        for (int garbler : ThreeParty.GARBLERS) {
            halves.get(garbler).add(batch.substream(garbler, task).receive(step, halfOf(garbler, piece)));
        }
        boolean alike = true;
        for (int garbler : ThreeParty.GARBLERS) {
            batch.substream(garbler, task).receive(Steps.DIGEST, claimed);
            alike &= claimed.contentEquals(halves.get(1 - garbler).digest());
        }
        return alike;
    }

    /** Both garblers know the piece, so the comparison may stop early. */
    private boolean receiveWholes(Step step, Buffer piece) {
        batch.substream(0, task).receive(step, piece);
        try (Arena arena = batch.toolkit().arena()) {
            Buffer second = batch.substream(1, task).receive(step, arena.takePublic(piece.size()));
            return second.nio().equals(piece.nio());
        }
    }

    private static Buffer halfOf(int garbler, Buffer piece) {
        int first = piece.size() / 2;
        return garbler == 0 ? piece.slice(0, first) : piece.slice(first, piece.size() - first);
    }
}
