package io.garblekit.ot;

import io.garblekit.memory.Bits;

/** The receiver's side of an OT extension. Any failure closes it. */
public interface OtReceiver extends AutoCloseable {
    /** Prepares one OT for each choice. */
    ReceiverBatch extend(Bits choices);

    /** Wipes the seeds. */
    @Override
    void close();
}
