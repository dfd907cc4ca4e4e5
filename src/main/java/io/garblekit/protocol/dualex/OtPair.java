package io.garblekit.protocol.dualex;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Bits;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.common.Duplex;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.Workers;
import io.garblekit.security.Malicious;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An OT extension in each direction, each on a substream of its own so that both can run at once. */
record OtPair(OtSender sender, OtReceiver receiver, Duplex duplex) implements AutoCloseable {
    /** The columns, the challenge and the sums. */
    static final int FLIGHTS = 3;

    private static final int BASE_FLIGHTS = 2;

    /** OTs in both directions. */
    record Batches(SenderBatch sent, ReceiverBatch received) implements AutoCloseable {
        @Override
        public void close() {
            sent.close();
            received.close();
        }
    }

    static OtPair open(Environment environment, OtExtension<Malicious> ot) {
        int role = environment.role();
        Toolkit toolkit = environment.toolkit();
        Duplex duplex = new Duplex(environment.channel(), environment.workers());
        IntFunction<Channel> channelOf =
                sender -> environment.channel().substream(Workers.FIRST_FREE_SUBSTREAM + sender);
        IntFunction<Domain> domainOf = sender -> environment.domain().child("dualex OT", sender);
        return inBothDirections(
                duplex,
                BASE_FLIGHTS,
                new Side<>(() -> ot.sender(channelOf.apply(role), toolkit, domainOf.apply(role)), OtSender::close),
                new Side<>(
                        () -> ot.receiver(channelOf.apply(1 - role), toolkit, domainOf.apply(1 - role)),
                        OtReceiver::close),
                (sender, receiver) -> new OtPair(sender, receiver, duplex));
    }

    Batches extend(int count, Bits choices) {
        return inBothDirections(
                duplex,
                FLIGHTS,
                new Side<>(() -> sender.extend(count), SenderBatch::close),
                new Side<>(() -> receiver.extend(choices), ReceiverBatch::close),
                Batches::new);
    }

    @Override
    public void close() {
        sender.close();
        receiver.close();
    }

    /** If either side fails, the other's secrets are wiped too. */
    private static <S, R, T> T inBothDirections(
            Duplex duplex, int flights, Side<S> sending, Side<R> receiving, BiFunction<S, R, T> pair) {
        try {
            duplex.together(flights, sending, receiving);
        } catch (RuntimeException | Error e) {
            sending.discard();
            receiving.discard();
            throw e;
        }
        return pair.apply(requireNonNull(sending.result), requireNonNull(receiving.result));
    }

    private static final class Side<T> implements Runnable {
        private final Supplier<T> work;
        private final Consumer<T> wipe;
        private @Nullable T result;

        Side(Supplier<T> work, Consumer<T> wipe) {
            this.work = work;
            this.wipe = wipe;
        }

        @Override
        public void run() {
            result = work.get();
        }

        void discard() {
            Optional.ofNullable(result).ifPresent(wipe);
        }
    }
}
