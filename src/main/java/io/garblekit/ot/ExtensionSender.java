package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;

/** The sender in IKNP and KOS. With secret s and the receiver's choices x, its column i is q_i = t_i ⊕ s_i·x. */
record ExtensionSender(Channel channel, Toolkit toolkit, Seeds seeds, Buffer secret) implements OtSender {

    @Override
    public SenderBatch extend(int count) {
        return seeds.extend(count, (matrix, arena) -> {
            fill(matrix, arena);
            return new SenderBatch(toolkit, matrix, matrix.keep(secret));
        });
    }

    private void fill(Matrix matrix, Arena arena) {
        Kernel kernel = toolkit.kernel();
        // Drawn now so that one pass over the columns will do, but kept secret until all have arrived.
        Buffer challenge = arena.blocks(1).randomize(toolkit.random());
        Buffer coefficients = matrix.isChecked() ? matrix.coefficients(challenge, arena) : null;
        Buffer sums = arena.blocks(Seeds.COLUMNS);
        Buffer scratch = matrix.chunkScratch(arena);
        Buffer notSecret = toolkit.xor(arena.copyOf(Bits.ones(Seeds.COLUMNS)), secret);
        for (Matrix.Chunk chunk : matrix.chunks()) {
            Buffer q = channel.receive(
                    Matrix.COLUMNS_STEP, scratch.slice(0, chunk.cells().size()));
            // Only the corrections of the columns with s_i = 1 remain.
            kernel.linear().xorWhere(q, q, notSecret, Seeds.COLUMNS);
            matrix.addStreams(seeds.keys(), chunk, q);
            if (coefficients != null) {
                kernel.linear().gf128Sums(q, chunk.of(coefficients), sums);
            }
            kernel.linear().transpose(q, Seeds.COLUMNS, chunk.cells());
        }
        if (matrix.isChecked()) {
            checkColumns(challenge, sums, arena);
        }
    }

    /** Every column must satisfy q̃_i = t̃_i ⊕ s_i·x̃. */
    private void checkColumns(Buffer challenge, Buffer sums, Arena arena) {
        channel.send(Matrix.CHALLENGE_STEP, challenge);
        Cursor answer = channel.receive(Matrix.SUMS_STEP, arena.blocks(1 + Seeds.COLUMNS))
                .cursor();
        toolkit.kernel().linear().xorWhere(sums, answer.next(Buffer.BLOCK), secret, Seeds.COLUMNS);
        CheatingException.unless(
                sums.contentEquals(answer.rest()), "the OT extension's columns hold inconsistent choices");
    }

    @Override
    public void close() {
        seeds.close();
    }
}
