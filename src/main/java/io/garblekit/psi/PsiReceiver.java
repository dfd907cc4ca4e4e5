package io.garblekit.psi;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.ot.ReceiverBatch;

/** The side of an intersection that learns it. Each step runs once. It lives as long as its arena. */
public abstract sealed class PsiReceiver permits SyncPsi.Receiver, AsyncPsi.Receiver {
    final PsiRun run;

    /** This is the set, masked by the OTs' choices. */
    final Bits request;

    /** The state after the OT strings and choices. */
    final Buffer extraState;

    private final ShuffledSet set;
    private final Buffer strings;
    private boolean requested;
    private boolean senderCommitted;
    private boolean opened;

    PsiReceiver(PsiRun run, Buffer state, Buffer set, Arena arena) {
        PsiSizes sizes = run.sizes();
        this.run = run;
        this.set = new ShuffledSet(run, set);
        Cursor fields = run.spend(state, arena).cursor();
        this.strings = fields.next(sizes.transfers() * Buffer.BLOCK);
        this.request = this.set.bits().xor(Bits.read(fields.next(sizes.setBytes()), sizes.transfers()));
        this.extraState = fields.rest();
    }

    /** Runs the whole first phase: after it, neither party can change its set. */
    public final void commit(Channel channel) {
        sendRequest(channel);
        receiveCommitment(channel);
    }

    public final void sendRequest(Channel channel) {
        PsiSteps.require(!requested, "send one request only");
        try (Arena arena = run.toolkit().arena()) {
            channel.send(PsiSteps.REQUEST, arena.copyOf(request));
        }
        requested = true;
    }

    public final void receiveCommitment(Channel channel) {
        PsiSteps.require(!senderCommitted, "receive one commitment only");
        keepCommitment(channel);
        senderCommitted = true;
    }

    /** Runs the second phase, and returns a bit for each item, in the caller's order: whether the sender has it too. */
    public final Bits open(Channel channel) {
        PsiSteps.require(requested && senderCommitted && !opened, "open once, after both parties have committed");
        opened = true;
        int n = run.sizes().items();
        try (Arena arena = run.toolkit().arena()) {
            Buffer theirs = receiveSums(channel, arena);
            Buffer own = run.sums(run.terms(strings, arena));
            return set.unshuffle(Bits.of(n, item -> {
                long found = 0;
                for (int test = item * n; test < (item + 1) * n; test++) {
                    found |= theirs.equalityMask(test * Buffer.BLOCK, own.item(test, Buffer.BLOCK));
                }
                return (int) found;
            }));
        }
    }

    abstract void keepCommitment(Channel channel);

    /** Receives and checks the opening, and returns the sender's sum for each test. */
    abstract Buffer receiveSums(Channel channel, Arena arena);

    static int stateBytes(PsiSizes sizes) {
        return sizes.transfers() * Buffer.BLOCK + sizes.setBytes();
    }

    /** Returns a state with so many more bytes, left zero. */
    static Buffer prepare(PsiSizes sizes, ReceiverBatch ots, int firstOt, int extraBytes, Arena arena) {
        Buffer state = arena.take(stateBytes(sizes) + extraBytes);
        Cursor fields = state.cursor();
        fields.next(sizes.transfers() * Buffer.BLOCK).copyFrom(ots.random(firstOt, sizes.transfers(), arena));
        ots.choices(firstOt, sizes.transfers()).writeTo(fields.rest());
        return state;
    }
}
