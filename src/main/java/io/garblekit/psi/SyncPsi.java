package io.garblekit.psi;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.ReceivedCommitment;
import io.garblekit.commitment.SentCommitment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Hash;
import io.garblekit.security.WeaklyMalicious;
import org.jspecify.annotations.Nullable;

/** Figure 13: the sender hears the request, and then commits to the sum S of each test. */
final class SyncPsi implements TwoPhasePsi<WeaklyMalicious> {
    @Override
    public String name() {
        return "sync";
    }

    @Override
    public boolean isAsynchronous() {
        return false;
    }

    @Override
    public Bytes bytes(PsiSizes sizes) {
        int saltAndSums = (1 + sizes.tests()) * Buffer.BLOCK;
        return new Bytes(PsiSender.stateBytes(sizes), PsiReceiver.stateBytes(sizes), 0, Hash.BYTES, saltAndSums);
    }

    @Override
    public Buffer prepareSender(PsiRun run, SenderBatch ots, int firstOt, Channel channel, Arena arena) {
        return ots.random(firstOt, run.sizes().transfers(), arena);
    }

    @Override
    public Buffer prepareReceiver(PsiRun run, ReceiverBatch ots, int firstOt, Channel channel, Arena arena) {
        return PsiReceiver.prepare(run.sizes(), ots, firstOt, 0, arena);
    }

    @Override
    public PsiSender sender(PsiRun run, Buffer state, Buffer set, Arena arena) {
        return new Sender(run, state, set, arena);
    }

    @Override
    public PsiReceiver receiver(PsiRun run, Buffer state, Buffer set, Arena arena) {
        return new Receiver(run, state, set, arena);
    }

    static final class Sender extends PsiSender {
        private final Arena arena;
        private @Nullable SentCommitment sums;

        Sender(PsiRun run, Buffer state, Buffer set, Arena arena) {
            super(run, state, set, arena);
            this.arena = arena;
        }

        @Override
        public void commit(Channel channel) {
            receiveRequest(channel);
            sendCommitment(channel);
        }

        @Override
        void commitToSet(Channel channel) {
            try (Arena scratch = run.toolkit().arena()) {
                Buffer values = run.sums(requestedTerms(scratch));
                sums = SentCommitment.send(channel, run.toolkit(), run.domain(), PsiSteps.SUMS, values, arena);
            }
        }

        @Override
        void sendOpening(Channel channel) {
            requireNonNull(sums).open(channel);
        }
    }

    static final class Receiver extends PsiReceiver {
        private final Arena arena;
        private @Nullable ReceivedCommitment sums;

        Receiver(PsiRun run, Buffer state, Buffer set, Arena arena) {
            super(run, state, set, arena);
            this.arena = arena;
        }

        @Override
        void keepCommitment(Channel channel) {
            sums = ReceivedCommitment.receive(channel, run.toolkit(), run.domain(), PsiSteps.SUMS, arena);
        }

        @Override
        Buffer receiveSums(Channel channel, Arena scratch) {
            return requireNonNull(sums).open(channel, run.sizes().tests() * Buffer.BLOCK, scratch);
        }
    }
}
