package io.garblekit.psi;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.HashCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import io.garblekit.security.WeaklyMalicious;

/**
 * Figure 14: the sender commits ahead to both versions of every term, in the secret order π, and blinded by values z that
 * cancel in each test's sum. Its set under π and the request can then cross; together they name the terms to open.
 *
 * <p>The commitments need salts. A receiver whose item differs in just one bit can work out that bit's z, and so could
 * recognise the unopened term.
 */
final class AsyncPsi implements TwoPhasePsi<WeaklyMalicious> {
    @Override
    public String name() {
        return "async";
    }

    @Override
    public boolean isAsynchronous() {
        return true;
    }

    @Override
    public Bytes bytes(PsiSizes sizes) {
        return new Bytes(
                PsiSender.stateBytes(sizes) + Buffer.BLOCK,
                PsiReceiver.stateBytes(sizes) + commitmentBytes(sizes),
                commitmentBytes(sizes),
                sizes.setBytes(),
                2 * sizes.terms() * Buffer.BLOCK);
    }

    @Override
    public Buffer prepareSender(PsiRun run, SenderBatch ots, int firstOt, Channel channel, Arena arena) {
        Toolkit toolkit = run.toolkit();
        PsiSizes sizes = run.sizes();
        Buffer state = arena.take(bytes(sizes).senderState());
        try (Arena scratch = toolkit.arena()) {
            Cursor fields = state.cursor();
            Buffer strings =
                    fields.next(PsiSender.stateBytes(sizes)).copyFrom(ots.random(firstOt, sizes.transfers(), scratch));
            Secrets secrets = new Secrets(run, fields.rest().randomize(toolkit.random()), scratch);
            Buffer terms = PsiSender.termPair(run, strings, scratch);
            Buffer z = secrets.blinders();
            Buffer salts = secrets.saltPair();
            Buffer commitments = scratch.take(commitmentBytes(sizes));
            for (int b = 0; b < 2; b++) {
                Bits side = b == 0 ? Bits.zeros(sizes.transfers()) : Bits.ones(sizes.transfers());
                Buffer values = toolkit.xor(toolkit.select(terms, run.termBits(side, secrets.order()), scratch), z);
                new HashCommitments(toolkit)
                        .commit(commitmentDomain(run), values, salts.part(b, 2), commitments.part(b, 2));
            }
            channel.send(PsiSteps.TERM_COMMITMENTS, commitments);
        }
        return state;
    }

    @Override
    public Buffer prepareReceiver(PsiRun run, ReceiverBatch ots, int firstOt, Channel channel, Arena arena) {
        PsiSizes sizes = run.sizes();
        Buffer state = PsiReceiver.prepare(sizes, ots, firstOt, commitmentBytes(sizes), arena);
        channel.receive(PsiSteps.TERM_COMMITMENTS, state.slice(PsiReceiver.stateBytes(sizes), commitmentBytes(sizes)));
        return state;
    }

    @Override
    public PsiSender sender(PsiRun run, Buffer state, Buffer set, Arena arena) {
        return new Sender(run, state, set, arena);
    }

    @Override
    public PsiReceiver receiver(PsiRun run, Buffer state, Buffer set, Arena arena) {
        return new Receiver(run, state, set, arena);
    }

    private static int commitmentBytes(PsiSizes sizes) {
        return 2 * sizes.terms() * Hash.BYTES;
    }

    private static Domain commitmentDomain(PsiRun run) {
        return run.domain().child("PSI term commitments");
    }

    /** What the sender derives from one seed, so that its state stays small. */
    private record Secrets(PsiRun run, Prg prg, Arena arena) {
        private static final int ORDER = 0;
        private static final int BLINDERS = 1;
        private static final int SALTS = 2;

        Secrets(PsiRun run, Buffer seed, Arena arena) {
            this(run, run.toolkit().prg(run.domain().child("PSI sender's seed"), seed, arena), arena);
        }

        Bits order() {
            return Bits.read(
                    prg.take(ORDER, run.sizes().setBytes(), arena), run.sizes().transfers());
        }

        Buffer blinders() {
            Buffer z = prg.take(BLINDERS, run.sizes().terms() * Buffer.BLOCK, arena);
            run.toolkit().xor(z.part(0, run.sizes().itemBits()), run.sums(arena.copyOf(z)));
            return z;
        }

        Buffer saltPair() {
            return prg.take(SALTS, 2 * run.sizes().terms() * Buffer.BLOCK, arena);
        }
    }

    static final class Sender extends PsiSender {
        Sender(PsiRun run, Buffer state, Buffer set, Arena arena) {
            super(run, state, set, arena);
        }

        @Override
        public void commit(Channel channel) {
            sendCommitment(channel);
            receiveRequest(channel);
        }

        @Override
        void commitToSet(Channel channel) {
            try (Arena arena = run.toolkit().arena()) {
                channel.send(PsiSteps.MASKED_SET, arena.copyOf(set.xor(new Secrets(run, extraState, arena).order())));
            }
        }

        @Override
        void sendOpening(Channel channel) {
            Toolkit toolkit = run.toolkit();
            try (Arena arena = toolkit.arena()) {
                Secrets secrets = new Secrets(run, extraState, arena);
                Bits positions = run.termBits(request(), set.xor(secrets.order()));
                Buffer opening = arena.blocks(2 * run.sizes().terms());
                toolkit.xor(opening.part(0, 2).copyFrom(requestedTerms(arena)), secrets.blinders());
                opening.part(1, 2).copyFrom(toolkit.select(secrets.saltPair(), positions, arena));
                channel.send(PsiSteps.TERMS, opening);
            }
        }
    }

    static final class Receiver extends PsiReceiver {
        private final Buffer maskedSet;

        Receiver(PsiRun run, Buffer state, Buffer set, Arena arena) {
            super(run, state, set, arena);
            this.maskedSet = arena.take(run.sizes().setBytes());
        }

        @Override
        void keepCommitment(Channel channel) {
            channel.receive(PsiSteps.MASKED_SET, maskedSet);
        }

        @Override
        Buffer receiveSums(Channel channel, Arena arena) {
            Buffer opening =
                    channel.receive(PsiSteps.TERMS, arena.blocks(2 * run.sizes().terms()));
            Bits positions = run.termBits(request, Bits.read(maskedSet, request.length()));
            Buffer named = run.toolkit().select(extraState, positions, arena);
            CheatingException.unless(
                    new HashCommitments(run.toolkit())
                            .verify(commitmentDomain(run), opening.part(0, 2), opening.part(1, 2), named),
                    "the opening of the PSI terms does not match their commitments");
            return run.sums(opening.part(0, 2));
        }
    }
}
