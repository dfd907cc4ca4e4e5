package io.garblekit.program;

import io.garblekit.channel.Network;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.security.PeerException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs every party on a thread of its own, over loopback connections. */
public final class AllParties {
    private AllParties() {}

    /** Takes the networks in the order of the roles, closes them, and returns each role's result. */
    public static <T> List<T> run(List<NettyNetwork> networks, BiFunction<Integer, Network, T> party) {
        try {
            return run(networks.size(), role -> party.apply(role, networks.get(role)));
        } finally {
            networks.forEach(NettyNetwork::close);
        }
    }

    public static <T> List<T> run(int parties, IntFunction<T> party) {
        ExecutorService threads = Executors.newFixedThreadPool(parties);
        try {
            return collect(IntStream.range(0, parties)
                    .mapToObj(role -> CompletableFuture.supplyAsync(() -> party.apply(role), threads))
                    .toList());
        } finally {
            threads.shutdown();
        }
    }

    /** When one party fails the other loses its peer, so any other kind of failure is the cause. */
    public static <T> List<T> collect(List<CompletableFuture<T>> running) {
        List<T> results = new ArrayList<>();
        Throwable failure = null;
        for (CompletableFuture<T> party : running) {
            try {
                results.add(party.join());
            } catch (CompletionException e) {
                failure = failure == null || failure instanceof PeerException ? e.getCause() : failure;
            }
        }
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure != null) {
            throw (RuntimeException) failure;
        }
        return results;
    }
}
