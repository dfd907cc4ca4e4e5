package io.garblekit.psi;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import org.jspecify.annotations.Nullable;

/** The side of an intersection that learns nothing. Each step runs once. It lives as long as its arena. */
public abstract sealed class PsiSender permits SyncPsi.Sender, AsyncPsi.Sender {
    final PsiRun run;
    final Bits set;

    final Buffer extraState;

    private final Buffer stringPair;
    private @Nullable Bits request;
    private boolean committed;
    private boolean opened;

    PsiSender(PsiRun run, Buffer state, Buffer set, Arena arena) {
        this.run = run;
        this.set = new ShuffledSet(run, set).bits();
        Cursor fields = run.spend(state, arena).cursor();
        this.stringPair = fields.next(stateBytes(run.sizes()));
        this.extraState = fields.rest();
    }

    /** Runs the whole first phase. Whoever runs many intersections in the same rounds calls its two steps instead. */
    public abstract void commit(Channel channel);

    public final void receiveRequest(Channel channel) {
        PsiSteps.require(request == null, "receive one request only");
        try (Arena arena = run.toolkit().arena()) {
            request = Bits.read(
                    channel.receive(PsiSteps.REQUEST, arena.take(run.sizes().setBytes())),
                    run.sizes().transfers());
        }
    }

    /** Unless the protocol is asynchronous, this comes after the request. */
    public final void sendCommitment(Channel channel) {
        PsiSteps.require(!committed, "commit once only");
        commitToSet(channel);
        committed = true;
    }

    /** Runs the second phase. */
    public final void open(Channel channel) {
        PsiSteps.require(committed && !opened, "open once, after committing");
        sendOpening(channel);
        opened = true;
    }

    abstract void commitToSet(Channel channel);

    abstract void sendOpening(Channel channel);

    static int stateBytes(PsiSizes sizes) {
        return 2 * sizes.transfers() * Buffer.BLOCK;
    }

    /** Returns the term of each of the two OT strings, as a pair. */
    static Buffer termPair(PsiRun run, Buffer stringPair, Arena arena) {
        Buffer pair = arena.blocks(2 * run.sizes().terms());
        for (int choice = 0; choice < 2; choice++) {
            pair.part(choice, 2).copyFrom(run.terms(stringPair.part(choice, 2), arena));
        }
        return pair;
    }

    /** The receiver holds the same term wherever its item's bit equals ours. */
    final Buffer requestedTerms(Arena arena) {
        return run.toolkit().select(termPair(run, stringPair, arena), run.termBits(request(), set), arena);
    }

    final Bits request() {
        PsiSteps.require(request != null, "receive the request first");
        return requireNonNull(request);
    }
}
