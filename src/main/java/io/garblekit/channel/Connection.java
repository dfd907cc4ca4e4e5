package io.garblekit.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.security.CheatingException;
import io.garblekit.security.GarblekitException;
import io.garblekit.security.PeerException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Substreams with flow control and deadlines over one {@link Transport}. The transport's thread only ever queues bytes
 * that it has credit for, so it never blocks, and both sides can send at once.
 */
@Internal
public final class Connection {
    /** A peer could grant credit and still not read, so what waits in the transport has a limit of its own. */
    private static final int MAX_UNWRITTEN = 4 << 20;

    private static final Duration ABORT_LINGER = Duration.ofSeconds(1);

    private final BufferPool pool = new BufferPool();
    final Pages pages = new Pages(pool);
    final ReentrantLock lock = new ReentrantLock();
    final String peer;

    private final Transport transport;
    private final Duration timeout;
    private final List<Substream> substreams;
    private final FrameReader reader = new FrameReader(new Inbound());
    private final Condition written = lock.newCondition();
    private final Condition credited = lock.newCondition();
    private final CountDownLatch transportClosed = new CountDownLatch(1);
    private final AtomicBoolean closing = new AtomicBoolean();

    // Guarded by the lock.
    private @Nullable GarblekitException end;
    private long lastProgress = System.nanoTime();
    private int unwritten;
    private long bytesSent;
    private final Windows outbound = new Windows();
    final Windows inbound = new Windows();
    final Flights flights = new Flights();

    public Connection(Transport transport, String peer, Duration timeout) {
        this.transport = transport;
        this.peer = peer;
        this.timeout = timeout;
        this.substreams = IntStream.range(0, Channel.SUBSTREAMS)
                .mapToObj(number -> new Substream(this, number))
                .toList();
    }

    public Channel channel() {
        return substream(0);
    }

    /** For the transport: bytes from the peer, in order. */
    public void onBytes(ByteBuffer bytes) {
        try {
            synchronized (reader) {
                reader.read(bytes);
            }
        } catch (CheatingException e) {
            fail(e);
            transport.close();
        } catch (OutOfMemoryError e) {
            fail(new PeerException("this side ran out of memory for messages from " + peer, e));
            transport.close();
        }
    }

    /** For the transport: it is closed, for this reason. */
    public void onClosed(String reason) {
        fail(new PeerException("the connection to " + peer + " was lost (" + reason + ")"));
        transportClosed.countDown();
    }

    public boolean isOpen() {
        lock.lock();
        try {
            return end == null;
        } finally {
            lock.unlock();
        }
    }

    /** Ends the connection on this side and wipes what is unread, without waiting for the peer. */
    public void discard() {
        fail(new PeerException("the connection to " + peer + " is closed"));
        locked(() -> substreams.forEach(Substream::discardUnread));
        pages.retire();
    }

    Substream substream(int number) {
        return substreams.get(number);
    }

    /** Ends the connection unless it has ended already. What has arrived can still be read. */
    void fail(GarblekitException reason) {
        locked(() -> {
            if (end == null) {
                end = reason;
                written.signalAll();
                credited.signalAll();
                substreams.forEach(Substream::wake);
            }
        });
    }

    /** For when part of a message may be gone, so that the streams can never be in step again. */
    void abandon() {
        fail(new PeerException("the connection to " + peer + " was abandoned"));
    }

    void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    /**
     * Waits, holding the lock. The deadline counts from the last progress on any substream, since a peer with fewer
     * threads serves them in turn. Only a finished wait is progress, so trickling bytes does not extend it.
     */
    void await(Condition change, BooleanSupplier ready, String step) {
        // A side that never has to wait must be cancellable too.
        if (end == null && Thread.currentThread().isInterrupted()) {
            throw interrupted(new InterruptedException());
        }
        long start = System.nanoTime();
        while (!ready.getAsBoolean()) {
            requireOpen(step);
            long now = System.nanoTime();
            long left = timeout.toNanos() - Math.min(now - start, now - lastProgress);
            if (left <= 0) {
                fail(new PeerException(peer + " was silent for " + Durations.format(timeout)));
                continue;
            }
            try {
                change.awaitNanos(left);
            } catch (InterruptedException e) {
                throw interrupted(e);
            }
        }
        lastProgress = System.nanoTime();
    }

    /** Another thread that uses the connection may report first, so it must learn the cause too. */
    private PeerException interrupted(InterruptedException cause) {
        fail(new PeerException("this side was interrupted, so the connection to " + peer + " was abandoned", cause));
        return PeerException.interrupted(cause);
    }

    void requireOpen(String step) {
        if (end instanceof CheatingException) {
            throw new CheatingException(String.valueOf(end.getMessage()));
        }
        if (end != null) {
            throw new PeerException(
                    "at the step '" + step + "', " + end.getMessage(), Objects.requireNonNullElse(end.getCause(), end));
        }
    }

    /** Waits, holding the lock, until so many bytes may be sent. */
    void reserve(int substream, int bytes, String step) {
        await(credited, () -> outbound.allow(substream, bytes), step);
        outbound.take(substream, bytes);
        await(written, () -> unwritten < MAX_UNWRITTEN, step);
    }

    /** Sends a page whose payload is in place. The caller must not hold the lock. */
    void writeData(int substream, int length, Pages.Page page) {
        write(new Frame(Frame.DATA, substream, length), page.bytes, () -> pages.spend(page, Frame.HEADER + length));
    }

    /** Nor here. */
    void writeControl(Frame header, byte[] payload) {
        Buffer frame = pool.acquire(Frame.HEADER + payload.length).put(Frame.HEADER, payload);
        write(header, frame, () -> pool.release(frame, frame.size()));
    }

    private void write(Frame header, Buffer frame, Runnable release) {
        int length = Frame.HEADER + header.payloadBytes();
        header.writeTo(frame);
        locked(() -> {
            unwritten += length;
            bytesSent += length;
        });
        transport.write(frame.slice(0, length), () -> {
            release.run();
            locked(() -> {
                unwritten -= length;
                // A slow link that is still taking our bytes is not a silent peer.
                lastProgress = System.nanoTime();
                written.signalAll();
            });
        });
    }

    Traffic takeTraffic() {
        lock.lock();
        try {
            Traffic traffic = new Traffic(bytesSent, flights.take());
            bytesSent = 0;
            return traffic;
        } finally {
            lock.unlock();
        }
    }

    /** The peer closes the transport when it reads our last frame. Closing first could discard data in flight. */
    void close(String reason) {
        if (closing.getAndSet(true)) {
            return;
        }
        boolean orderly = isOpen() && reason.isEmpty();
        discard();

        byte[] text = PeerException.printable(reason).getBytes(US_ASCII);
        text = Arrays.copyOf(text, Math.min(text.length, Frame.MAX_REASON));
        writeControl(new Frame(Frame.END, 0, text.length), text);
        try {
            Duration linger = orderly || timeout.compareTo(ABORT_LINGER) < 0 ? timeout : ABORT_LINGER;
            transportClosed.await(linger.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            transport.close();
            transport.awaitEnd();
        }
    }

    private final class Inbound implements FrameReader.Handler {
        @Override
        public void onData(int substream, ByteBuffer bytes) {
            if (isOpen()) {
                substream(substream).onData(bytes);
            }
        }

        @Override
        public void onCredit(int substream, int amount) {
            locked(() -> {
                CheatingException.unless(
                        amount <= outbound.unacknowledged(substream), "the peer acknowledged more than was sent");
                outbound.giveBack(substream, amount);
                credited.signalAll();
            });
        }

        @Override
        public void onEnd(String reason) {
            fail(new PeerException(peer + (reason.isEmpty() ? " closed the connection" : " gave up: " + reason)));
            transport.close();
        }
    }
}
