package io.garblekit.testing;

import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The outcomes of two parties that ran at once. */
public record Both<A, B>(Outcome<A> first, Outcome<B> second) {

    public static <A, B> Both<A, B> run(Callable<A> first, Callable<B> second) {
        CompletableFuture<Outcome<A>> running = Outcome.start(first);
        Outcome<B> outcome = Outcome.of(second);
        return new Both<>(running.join(), outcome);
    }

    /** Over an in-memory channel, which each side closes when it ends. */
    public static <A, B> Both<A, B> overChannel(Function<Channel, A> first, Function<Channel, B> second) {
        return overChannel(Network.DEFAULT_TIMEOUT, first, second);
    }

    public static <A, B> Both<A, B> overChannel(
            Duration timeout, Function<Channel, A> first, Function<Channel, B> second) {
        try (Network network = new InMemoryNetwork(timeout)) {
            return run(() -> use(network.connect("a", "b"), first), () -> use(network.connect("b", "a"), second));
        }
    }

    private static <T> T use(Channel channel, Function<Channel, T> work) {
        try (channel) {
            return work.apply(channel);
        }
    }
}
