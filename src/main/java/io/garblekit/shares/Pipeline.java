package io.garblekit.shares;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.primitive.Toolkit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Runs many conversations with one peer in rounds. In each round every conversation takes one flight, so a message has a
 * whole round's work in which to arrive. Both parties must start the same conversations in the same rounds.
 *
 * <p>Each stream is a substream, whose conversations go in the order of their starts. Streams may run at once. A flight needs only
 * the peer's previous round, so the parties cannot deadlock, whatever their threads, if two rounds fit the channel's windows.
 */
final class Pipeline implements AutoCloseable {
    private final Channel channel;
    private final Toolkit toolkit;
    private final StreamRunner threads;
    private final SortedMap<Integer, List<Queue<Flight>>> streams = new TreeMap<>();
    private final Set<Arena> arenas = ConcurrentHashMap.newKeySet();
    private long round;

    Pipeline(Channel channel, Toolkit toolkit, StreamRunner threads) {
        this.channel = channel;
        this.toolkit = toolkit;
        this.threads = threads;
    }

    /** Returns the number of the next round. */
    long round() {
        return round;
    }

    boolean isIdle() {
        return streams.isEmpty();
    }

    /** Starts a conversation in the next round. Its arena is closed after its last flight. */
    void start(int stream, Function<Arena, List<Flight>> conversation) {
        Arena arena = openArena();
        Deque<Flight> flights = new ArrayDeque<>(conversation.apply(arena));
        flights.add(flights.removeLast().then(unused -> closeArena(arena)));
        streams.computeIfAbsent(stream, unused -> new ArrayList<>()).add(flights);
    }

    void runRound() {
        List<Integer> busy = List.copyOf(streams.keySet());
        // The last round only receives, so each round counts the flight before it.
        channel.simultaneously(round == 0 ? 0 : 1, () -> threads.run(busy.size(), i -> runStream(busy.get(i))));
        streams.values().forEach(conversations -> conversations.removeIf(Queue::isEmpty));
        streams.values().removeIf(List::isEmpty);
        round++;
    }

    /** Returns an arena that is closed with the pipeline, at the latest. */
    Arena openArena() {
        Arena arena = toolkit.arena();
        arenas.add(arena);
        return arena;
    }

    void closeArena(Arena arena) {
        arenas.remove(arena);
        arena.close();
    }

    @Override
    public void close() {
        arenas.forEach(this::closeArena);
        toolkit.pool().wipeDirty();
    }

    private void runStream(int stream) {
        Channel substream = channel.substream(1 + stream);
        substream.coalesce(() -> requireNonNull(streams.get(stream))
                .forEach(flights -> flights.remove().run(substream)));
    }
}
