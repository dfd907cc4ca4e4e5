package io.garblekit.testing;

import io.garblekit.Job;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Runs three parties at once, with a tap on each one's side of each link. */
public final class Trio {
    public static final List<String> NAMES = List.of("alice", "bob", "carol");

    public Duration timeout = Network.DEFAULT_TIMEOUT;

    private final Map<List<Integer>, Wiretap> taps = new ConcurrentHashMap<>();

    /** On what {@code from} sends to and receives from {@code to}. */
    public Wiretap tap(int from, int to) {
        return taps.computeIfAbsent(List.of(from, to), unused -> new Wiretap());
    }

    /** Each role's outcome. */
    public <T> List<Outcome<T>> run(BiFunction<Integer, Network, T> role) {
        try (Network network = new InMemoryNetwork(timeout)) {
            Network tapped = new Network() {
                @Override
                public Channel connect(String self, String peer) {
                    return tap(NAMES.indexOf(self), NAMES.indexOf(peer)).on(network.connect(self, peer));
                }

                @Override
                public void close() {}
            };
            List<CompletableFuture<Outcome<T>>> running = IntStream.range(0, NAMES.size())
                    .mapToObj(index -> Outcome.start(() -> role.apply(index, tapped)))
                    .toList();
            return running.stream().map(CompletableFuture::join).toList();
        }
    }

    public <T> List<Outcome<T>> run(Job job, BiFunction<Integer, Party, T> role) {
        return run((index, network) -> {
            try (Party party =
                    job.join(NAMES.get(index), network, PartyOptions.defaults().withThreads(1 + 2 * index))) {
                return role.apply(index, party);
            }
        });
    }
}
