package io.garblekit.channel;

import io.garblekit.memory.Buffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Connects parties within one JVM, for tests. The framing, limits and deadlines are those of a real connection. */
public final class InMemoryNetwork implements Network {
    private final Duration timeout;
    private final Map<List<String>, Deque<Channel>> unclaimed = new HashMap<>();

    public InMemoryNetwork() {
        this(DEFAULT_TIMEOUT);
    }

    public InMemoryNetwork(Duration timeout) {
        this.timeout = Durations.requireTimeout(timeout);
    }

    /** Returns at once: the other end waits until the peer asks for it. */
    @Override
    public synchronized Channel connect(String self, String peer) {
        Channel waiting = endsFor(self, peer).poll();
        if (waiting != null) {
            return waiting;
        }
        Pipe outward = new Pipe();
        Pipe inward = new Pipe();
        Connection own = new Connection(outward, peer, timeout);
        Connection other = new Connection(inward, self, timeout);
        outward.ends = List.of(own, other);
        inward.ends = List.of(other, own);
        endsFor(peer, self).add(other.channel());
        return own.channel();
    }

    @Override
    public synchronized void close() {
        unclaimed.values().forEach(ends -> ends.forEach(Channel::close));
        unclaimed.clear();
    }

    private Deque<Channel> endsFor(String self, String peer) {
        return unclaimed.computeIfAbsent(List.of(self, peer), unused -> new ArrayDeque<>());
    }

    private static final class Pipe implements Transport {
        /** Holds the writer, and then the reader. */
        volatile List<Connection> ends = List.of();

        @Override
        public void write(Buffer frame, Runnable done) {
            ends.get(1).onBytes(frame.nio());
            done.run();
        }

        @Override
        public void close() {
            ends.forEach(end -> end.onClosed("closed"));
        }
    }
}
