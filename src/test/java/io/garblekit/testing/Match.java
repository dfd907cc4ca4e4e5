package io.garblekit.testing;

import io.garblekit.Job;
import io.garblekit.Party;
import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.concurrent.Resources;
import io.garblekit.engine.handshake.Peers;
import io.garblekit.memory.MemoryAccount;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Progress;
import io.garblekit.protocol.spi.Challenges;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.HangUps;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.Workers;
import io.garblekit.store.MemoryStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plays two or three parties against each other, in memory, with a tap on each one's side of each link. A test runs them
 * on bare channels, as sessions that it drives itself, or through the API.
 */
public final class Match {
    public static final List<String> NAMES = List.of("alice", "bob", "carol");
    public static final Domain DOMAIN = Domain.of("duel");

    public Duration timeout = Network.DEFAULT_TIMEOUT;

    private final List<String> names;
    private final Map<Integer, Side> sides = new ConcurrentHashMap<>();
    private final Map<List<Integer>, Wiretap> otherTaps = new ConcurrentHashMap<>();

    public Match() {
        this(NAMES);
    }

    public Match(List<String> names) {
        this.names = names;
    }

    /** Between sides that a script has made. */
    public Match(Side... scripted) {
        this(NAMES.subList(0, scripted.length));
        Stream.of(scripted).forEach(side -> sides.put(side.role, side));
    }

    /** Over a channel that each side closes when it ends. */
    public static <A, B> Both<A, B> overChannel(Function<Channel, A> first, Function<Channel, B> second) {
        return overChannel(Network.DEFAULT_TIMEOUT, first, second);
    }

    public static <A, B> Both<A, B> overChannel(
            Duration timeout, Function<Channel, A> first, Function<Channel, B> second) {
        try (Network network = new InMemoryNetwork(timeout)) {
            return Both.run(() -> use(network.connect("a", "b"), first), () -> use(network.connect("b", "a"), second));
        }
    }

    public Side side(int role) {
        return sides.computeIfAbsent(role, unused -> new Side(role, role + 1));
    }

    /** On what {@code from} sends to and receives from {@code to}. */
    public Wiretap tap(int from, int to) {
        return to == (from == 0 ? 1 : 0)
                ? side(from).tap
                : otherTaps.computeIfAbsent(List.of(from, to), unused -> new Wiretap());
    }

    /** Returns each role's outcome. */
    public <T> List<Outcome<T>> run(int parties, BiFunction<Integer, Network, T> role) {
        try (Network network = new InMemoryNetwork(timeout)) {
            List<CompletableFuture<Outcome<T>>> running = IntStream.range(0, parties)
                    .mapToObj(index -> Outcome.start(() -> role.apply(index, tapped(network))))
                    .toList();
            return running.stream().map(CompletableFuture::join).toList();
        }
    }

    /** Through the API, and with another number of threads for each party. */
    public <T> List<Outcome<T>> run(Job job, BiFunction<Integer, Party, T> role) {
        return run(
                job.parties().size(),
                (index, network) -> use(
                        job.join(names.get(index), network, side(index).options.withThreads(1 + 2 * index)),
                        party -> role.apply(index, party)));
    }

    public <A, B> Both<A, B> run(Job job, Function<Party, A> first, Function<Party, B> second) {
        return run(job, first, job, second);
    }

    public <A, B> Both<A, B> run(Job firstJob, Function<Party, A> first, Job secondJob, Function<Party, B> second) {
        try (Network network = new InMemoryNetwork(timeout)) {
            return Both.run(
                    () -> use(firstJob.join(names.get(0), tapped(network), side(0).options), first),
                    () -> use(secondJob.join(names.get(1), tapped(network), side(1).options), second));
        }
    }

    /** Opens each side's session on one thread and with its seeded coins, and gives the script that side's role. */
    public <T> List<Outcome<T>> runSessions(IntFunction<ProtocolDescriptor> protocol, IntFunction<T> script) {
        return run(names.size(), (role, network) -> {
            Side side = side(role);
            Peers peers = Peers.connect(protocol.apply(role), names, names.get(role), network);
            try (Resources open = new Resources()) {
                open.add(() -> Outcome.of(Executors.callable(peers::close)));
                MemoryAccount memory = open.add(new MemoryAccount(timeout, () -> false));
                RecordStore store = side.store.orElseGet(() -> open.add(new MemoryStore(memory)));
                Workers workers = open.add(workers(peers.lastChannel(), 1));
                Challenges challenges = new Challenges(HangUps.inMemory("the peer"), () -> {});
                side.session = open.add(peers.protocol()
                        .open(new Environment(
                                role,
                                peers.channels(),
                                side.domain,
                                side.toolkit,
                                side.garbling(),
                                store,
                                workers,
                                challenges)));
                return script.apply(role);
            }
        });
    }

    public static Workers workers(Channel channel, int threads) {
        return new Workers(channel, threads, Progress.NONE, Optional.empty());
    }

    /** Returns the buffers that the parties have taken and never wiped, over all connections that ran through the API. */
    public long buffersLent() {
        return Stream.concat(sides.values().stream().map(side -> side.tap), otherTaps.values().stream())
                .mapToLong(Wiretap::buffersLent)
                .sum();
    }

    private Network tapped(Network network) {
        return new Network() {
            @Override
            public Channel connect(String self, String peer) {
                return tap(names.indexOf(self), names.indexOf(peer)).on(network.connect(self, peer));
            }

            @Override
            public void close() {}
        };
    }

    private static <R extends AutoCloseable, T> T use(R resource, Function<R, T> work) {
        try (resource) {
            return work.apply(resource);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
