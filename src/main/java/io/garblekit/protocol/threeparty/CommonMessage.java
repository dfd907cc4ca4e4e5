package io.garblekit.protocol.threeparty;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;

/**
 * What both garblers must say alike, piece by piece, for one task. With the hashing technique (section 3.4) each sends one half
 * of a piece and the tags of the other half; without it each sends the whole. The evaluator compares before it
 * uses a piece.
 */
final class CommonMessage {
    private final Batch batch;
    private final int task;

    CommonMessage(Batch batch, int task) {
        this.batch = batch;
        this.task = task;
    }

    void send(Step step, Buffer piece) {
        Channel channel = batch.substream(ThreeParty.EVALUATOR, task);
        if (batch.layout().hashing()) {
            try (Arena arena = batch.toolkit().arena()) {
                channel.send(Steps.TAGS, batch.tagKeys().tagsOf(halfOf(1 - batch.role(), piece), batch.role(), arena));
            }
            channel.send(step, halfOf(batch.role(), piece));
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
        try (Arena arena = batch.toolkit().arena()) {
            List<Buffer> claimed = new ArrayList<>();
            for (int garbler : ThreeParty.GARBLERS) {
                Channel channel = batch.substream(garbler, task);
                claimed.add(channel.receive(Steps.TAGS, TagKeys.roomForTags(halfOf(1 - garbler, piece), arena)));
                channel.receive(step, halfOf(garbler, piece));
            }
            boolean alike = true;
            for (int garbler : ThreeParty.GARBLERS) {
                alike &= claimed.get(garbler)
                        .contentEquals(batch.tagKeys().tagsOf(halfOf(1 - garbler, piece), garbler, arena));
            }
            return alike;
        }
    }

    private boolean receiveWholes(Step step, Buffer piece) {
        batch.substream(0, task).receive(step, piece);
        try (Arena arena = batch.toolkit().arena()) {
            Buffer second = batch.substream(1, task).receive(step, arena.takePublic(piece.size()));
            return batch.toolkit().equal(second, piece);
        }
    }

    private static Buffer halfOf(int garbler, Buffer piece) {
        int first = piece.size() / 2;
        return garbler == 0 ? piece.slice(0, first) : piece.slice(first, piece.size() - first);
    }
}
