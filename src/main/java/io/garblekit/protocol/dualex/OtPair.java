package io.garblekit.protocol.dualex;

import io.garblekit.channel.Channel;
import io.garblekit.concurrent.Resources;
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
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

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
                () -> ot.sender(channelOf.apply(role), toolkit, domainOf.apply(role)),
                () -> ot.receiver(channelOf.apply(1 - role), toolkit, domainOf.apply(1 - role)),
                (sender, receiver) -> new OtPair(sender, receiver, duplex));
    }

    Batches extend(int count, Bits choices) {
        return inBothDirections(
                duplex, FLIGHTS, () -> sender.extend(count), () -> receiver.extend(choices), Batches::new);
    }

    @Override
    public void close() {
        sender.close();
        receiver.close();
    }

    /** If either direction fails, the other's secrets are wiped too. */
    private static <S extends AutoCloseable, R extends AutoCloseable, T> T inBothDirections(
            Duplex duplex, int flights, Supplier<S> sending, Supplier<R> receiving, BiFunction<S, R, T> pair) {
        List<S> sent = new ArrayList<>();
        List<R> received = new ArrayList<>();
        Resources.runOrUndo(
                () -> duplex.together(flights, () -> sent.add(sending.get()), () -> received.add(receiving.get())),
                () -> Resources.closeAll(
                        Stream.concat(sent.stream(), received.stream()).toList()));
        return pair.apply(sent.get(0), received.get(0));
    }
}
