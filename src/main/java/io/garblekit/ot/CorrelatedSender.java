package io.garblekit.ot;

import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;

/** The sender of an extension whose rows come whole from a source of correlated OTs. */
record CorrelatedSender(Toolkit toolkit, Seeds seeds, Buffer delta, Source source) implements OtSender {
    interface Source {
        /** The rows are those of so many OTs, padded to a multiple of 128. */
        void fill(int count, Buffer rows);
    }

    @Override
    public SenderBatch extend(int count) {
        return seeds.extend(count, (matrix, arena) -> {
            source.fill(count, matrix.rows());
            return new SenderBatch(toolkit, matrix, matrix.keep(delta));
        });
    }

    @Override
    public void close() {
        seeds.close();
    }
}
