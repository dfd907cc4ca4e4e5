package io.garblekit.ot;

/** The sender's side of an OT extension. Any failure closes it: a retry on the same seeds would leak its secret. */
public interface OtSender extends AutoCloseable {
    /** Prepares so many OTs, for which the receiver fixes its choices now. */
    SenderBatch extend(int count);

    /** Wipes the seeds. */
    @Override
    void close();
}
