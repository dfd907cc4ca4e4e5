package io.garblekit.psi;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.security.SemiHonest;

/**
 * Private set intersection with output for the receiver (Figure 12 of Rindal and Rosulek, 2016). For output to both, run one in
 * each direction. A set is one block for each item, of which the first {@link PsiSizes#itemBits} bits count.
 *
 * <p>Preparing needs no set. It gives a flat, secret state that can be stored, and that serves one intersection. L says whom it
 * is secure against.
 */
public interface TwoPhasePsi<L extends SemiHonest> {
    /** The bytes of one intersection: what each side keeps, and what the sender sends in each step. */
    record Bytes(int senderState, int receiverState, int preparation, int commitment, int opening) {}

    /** Parties compare this before they start. */
    String name();

    /** Returns whether the sender can commit before it has the receiver's request, which saves a round. */
    boolean isAsynchronous();

    Bytes bytes(PsiSizes sizes);

    /** Uses up {@link PsiSizes#transfers} OTs of a malicious extension. */
    Buffer prepareSender(PsiRun run, SenderBatch ots, int firstOt, Channel channel, Arena arena);

    /** The OTs' choices must be uniform and secret. */
    Buffer prepareReceiver(PsiRun run, ReceiverBatch ots, int firstOt, Channel channel, Arena arena);

    /** Moves the state into the arena, and wipes the original. */
    PsiSender sender(PsiRun run, Buffer state, Buffer set, Arena arena);

    PsiReceiver receiver(PsiRun run, Buffer state, Buffer set, Arena arena);
}
