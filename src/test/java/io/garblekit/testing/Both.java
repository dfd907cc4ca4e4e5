package io.garblekit.testing;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** The outcomes of two parties that ran at once. */
public record Both<A, B>(Outcome<A> first, Outcome<B> second) {

    public static <A, B> Both<A, B> run(Callable<A> first, Callable<B> second) {
        CompletableFuture<Outcome<A>> running = Outcome.start(first);
        Outcome<B> outcome = Outcome.of(second);
        return new Both<>(running.join(), outcome);
    }

    public static <T> Both<T, T> of(List<Outcome<T>> outcomes) {
        return new Both<>(outcomes.get(0), outcomes.get(1));
    }
}
