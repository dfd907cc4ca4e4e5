package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Toolkit;

/** The receiver in IKNP and KOS. Its column t_i is the stream of the first key of base OT i. */
record ExtensionReceiver(Channel channel, Toolkit toolkit, Seeds seeds) implements OtReceiver {

    @Override
    public ReceiverBatch extend(Bits choices) {
        return seeds.extend(choices.length(), (matrix, arena) -> {
            fill(matrix, choices, arena);
            return new ReceiverBatch(toolkit, matrix, choices);
        });
    }

    private void fill(Matrix matrix, Bits choices, Arena arena) {
        Buffer x = arena.copyOf(matrix.pad(choices));
        Buffer scratch = matrix.chunkScratch(arena);
        for (Matrix.Chunk chunk : matrix.chunks()) {
            matrix.addStreams(seeds.keys().part(0, 2), chunk, chunk.cells());
            Buffer corrections = scratch.slice(0, chunk.cells().size()).copyFrom(chunk.cells());
            matrix.addStreams(seeds.keys().part(1, 2), chunk, corrections);
            toolkit.xorWhere(corrections, chunk.of(x), Bits.ones(Seeds.COLUMNS));
            channel.send(Matrix.COLUMNS_STEP, corrections);
        }
        if (matrix.isChecked()) {
            answerChallenge(matrix, x, arena);
        }
        for (Matrix.Chunk chunk : matrix.chunks()) {
            Buffer columns = scratch.slice(0, chunk.cells().size()).copyFrom(chunk.cells());
            toolkit.kernel().linear().transpose(columns, Seeds.COLUMNS, chunk.cells());
        }
    }

    /** Sends x̃ and every t̃_i. */
    private void answerChallenge(Matrix matrix, Buffer x, Arena arena) {
        Buffer coefficients = matrix.coefficients(channel.receive(Matrix.CHALLENGE_STEP, arena.blocks(1)), arena);
        Buffer answer = arena.blocks(1 + Seeds.COLUMNS);
        Cursor fields = answer.cursor();
        toolkit.kernel().linear().gf128Sums(x, coefficients, fields.next(Buffer.BLOCK));
        Buffer sums = fields.rest();
        for (Matrix.Chunk chunk : matrix.chunks()) {
            toolkit.kernel().linear().gf128Sums(chunk.cells(), chunk.of(coefficients), sums);
        }
        channel.send(Matrix.SUMS_STEP, answer);
    }

    @Override
    public void close() {
        seeds.close();
    }
}
