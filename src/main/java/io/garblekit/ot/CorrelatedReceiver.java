package io.garblekit.ot;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;

/** The counterpart of a {@link CorrelatedSender}. */
record CorrelatedReceiver(Toolkit toolkit, Seeds seeds, Source source) implements OtReceiver {
    interface Source {
        void fill(int count, Buffer paddedChoices, Buffer rows);
    }

    @Override
    public ReceiverBatch extend(Bits choices) {
        return seeds.extend(choices.length(), (matrix, arena) -> {
            source.fill(choices.length(), arena.copyOf(matrix.pad(choices)), matrix.rows());
            return new ReceiverBatch(toolkit, matrix, choices);
        });
    }

    @Override
    public void close() {
        seeds.close();
    }
}
