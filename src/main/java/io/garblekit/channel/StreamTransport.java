package io.garblekit.channel;

import io.garblekit.concurrent.OwnThreads;
import io.garblekit.memory.Buffer;
import io.garblekit.security.PeerException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Carries a connection over blocking streams, with a thread for each direction. */
final class StreamTransport implements Transport {
    private record Outgoing(Buffer frame, Runnable done) {}

    private static final Duration LINGER = Duration.ofSeconds(2);

    private final OwnThreads threads = new OwnThreads("stream");
    private final CountDownLatch closing = new CountDownLatch(1);

    // The monitor guards these. The connection limits how much can wait.
    private final Deque<Outgoing> outgoing = new ArrayDeque<>();

    private StreamTransport() {}

    static Channel open(InputStream in, OutputStream out, Closeable link, String peer, Duration timeout) {
        StreamTransport transport = new StreamTransport();
        Connection connection = new Connection(transport, peer, Durations.requireTimeout(timeout));
        transport.threads.start(() -> transport.readAll(in, connection));
        transport.threads.start(() -> transport.writeAll(out, connection));
        // Closing a stream may block, and is the only way to wake a thread that is stuck in it.
        transport.threads.start(() -> transport.closeWhenAsked(link));
        return connection.channel();
    }

    @Override
    public void write(Buffer frame, Runnable done) {
        if (!enqueue(new Outgoing(frame, done))) {
            done.run();
        }
    }

    @Override
    public synchronized void close() {
        closing.countDown();
        notifyAll();
    }

    @Override
    public void awaitEnd() {
        threads.awaitEnd(LINGER);
    }

    private void readAll(InputStream in, Connection connection) {
        byte[] bytes = new byte[Frame.MAX_BYTES];
        String reason = "the peer hung up or died";
        try {
            for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
                connection.onBytes(ByteBuffer.wrap(bytes, 0, count));
            }
        } catch (IOException | RuntimeException e) {
            reason = PeerException.printable(String.valueOf(e.getMessage()));
        } catch (OutOfMemoryError e) {
            connection.onOutOfMemory(e);
        } finally {
            Arrays.fill(bytes, (byte) 0);
            connection.onClosed(reason);
            close();
        }
    }

    private void writeAll(OutputStream out, Connection connection) {
        byte[] bytes = new byte[Frame.MAX_BYTES];
        for (Outgoing next = dequeue(); next != null; next = dequeue()) {
            try {
                if (closing.getCount() > 0) {
                    next.frame().nio().get(bytes, 0, next.frame().size());
                    out.write(bytes, 0, next.frame().size());
                    out.flush();
                }
            } catch (IOException | RuntimeException e) {
                connection.onClosed(PeerException.printable(String.valueOf(e.getMessage())));
                close();
            } catch (OutOfMemoryError e) {
                connection.onOutOfMemory(e);
                close();
            } finally {
                next.done().run();
            }
        }
        Arrays.fill(bytes, (byte) 0);
    }

    private void closeWhenAsked(Closeable link) {
        try (link) {
            closing.await();
        } catch (IOException | InterruptedException e) {
            close();
        }
    }

    private synchronized boolean enqueue(Outgoing frame) {
        notifyAll();
        return closing.getCount() > 0 && outgoing.add(frame);
    }

    /** Null once it is closed, and nothing is left to give back. */
    private synchronized @Nullable Outgoing dequeue() {
        while (outgoing.isEmpty() && closing.getCount() > 0) {
            try {
                wait();
            } catch (InterruptedException e) {
                close();
            }
        }
        return outgoing.poll();
    }
}
