package io.garblekit.channel.netty;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Connection;
import io.garblekit.memory.Buffer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A NIO socket that can leave out the pipeline where that has nothing to do, as in plaintext. It then reads into the connection's own
 * memory. While nothing is queued, a caller writes on its own thread and from its own memory, and the loop writes only what is left.
 */
@Internal
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close shows as the socket going inactive.
public final class DirectSocket extends NioSocketChannel {
    /** Accepts such sockets. */
    public static final class Acceptor extends NioServerSocketChannel {
        @Override
        protected int doReadMessages(List<Object> accepted) throws IOException {
            SocketChannel socket = javaChannel().accept();
            if (socket == null) {
                return 0;
            }
            accepted.add(new DirectSocket(this, socket));
            return 1;
        }
    }

    private static final int PAUSE_MILLIS = 10;

    private final Object writing = new Object();

    /** Counts the writes that the loop has not finished. The greeting is the first. The monitor of {@code writing} guards it. */
    private int queued = 1;

    private final Lock reading = new ReentrantLock();
    private final AtomicBoolean callersActive = new AtomicBoolean();
    private final AtomicBoolean paused = new AtomicBoolean();
    private volatile @Nullable Connection reader;

    /** Only the loop uses it. */
    private boolean watching;

    public DirectSocket() {}

    private DirectSocket(Channel parent, SocketChannel socket) {
        super(parent, socket);
    }

    static boolean canRunOn(EventLoop loop) {
        DirectSocket unused = new DirectSocket();
        try {
            return unused.isCompatible(loop);
        } finally {
            unused.unsafe().closeForcibly();
        }
    }

    /** Lets callers write, once all that the pipeline has been given so far has left. */
    void allowDirectWrites() {
        writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(unused -> onQueuedWriteEnded());
    }

    /** From now on the peer's bytes go to the connection, and no longer through the pipeline. */
    void readInto(Connection connection) {
        // The loop may be handing on earlier bytes, which no caller may overtake.
        onTheLoop(() -> reader = connection);
    }

    /**
     * Writes a frame and its tail, as {@link io.garblekit.channel.Transport} describes, and returns whether its memory is free again. If not, the
     * loop gives {@code rest} what remains, with a task to run once that has left too.
     */
    boolean writeOrQueue(Buffer frame, Buffer tail, BiConsumer<Buffer, Runnable> rest) {
        int head = frame.size() - tail.size();
        synchronized (writing) {
            int sent = queued > 0 ? 0 : writeNow(frame.slice(0, head), tail);
            if (sent == frame.size()) {
                return true;
            }
            int ofTail = Math.max(0, sent - head);
            frame.put(head + ofTail, tail, ofTail, tail.size() - ofTail);
            // Even the loop's own thread queues a task, or its frame would overtake the rest of another.
            queued++;
            return !onTheLoop(() -> rest.accept(frame.slice(sent, frame.size() - sent), this::onQueuedWriteEnded));
        }
    }

    /** Reads on the caller's thread. The end of the stream is left for the loop to find. */
    void poll() {
        Connection connection = reader;
        if (connection == null || !reading.tryLock()) {
            return;
        }
        try {
            connection.readFrom(javaChannel());
        } catch (IOException | OutOfMemoryError e) {
            if (isOpen()) {
                onTheLoop(() -> pipeline().fireExceptionCaught(e));
            }
        } finally {
            reading.unlock();
        }
    }

    void onReceiving() {
        callersActive.set(true);
    }

    void resumeReading() {
        if (paused.getAndSet(false)) {
            onTheLoop(() -> config().setAutoRead(true));
        }
    }

    @Override
    protected int doReadBytes(ByteBuf room) throws Exception {
        Connection connection = reader;
        if (connection == null) {
            return super.doReadBytes(room);
        }
        if (callersActive.getAndSet(false) && pauseFor(connection)) {
            return 0;
        }
        reading.lock();
        try {
            // Netty takes zero for a socket that it can come back to, and less for its end.
            return Math.min(0, connection.readFrom(javaChannel()));
        } finally {
            reading.unlock();
        }
    }

    /** While callers read for themselves, waking the loop would only take their processor. Returns whether it has paused. */
    private boolean pauseFor(Connection connection) {
        // A caller counts itself as a sleeper and then resumes the loop, so one of the two sees the other.
        paused.set(true);
        if (connection.hasSleepers()) {
            paused.set(false);
            return false;
        }
        config().setAutoRead(false);
        if (!watching) {
            watchCallers();
        }
        return true;
    }

    /** Takes over again once the callers have stopped reading, so that a peer is never held up for long. */
    private void watchCallers() {
        watching = true;
        eventLoop()
                .schedule(
                        () -> {
                            watching = false;
                            if (paused.get() && callersActive.getAndSet(false)) {
                                watchCallers();
                            } else {
                                paused.set(false);
                                config().setAutoRead(true);
                            }
                        },
                        PAUSE_MILLIS,
                        TimeUnit.MILLISECONDS);
    }

    /** Returns false if the loop has ended, and so has closed the socket. */
    private boolean onTheLoop(Runnable task) {
        try {
            eventLoop().execute(task);
            return true;
        } catch (RejectedExecutionException ended) {
            return false;
        }
    }

    private int writeNow(Buffer head, Buffer tail) {
        try {
            return (int) javaChannel().write(new ByteBuffer[] {head.nio(), tail.nio()});
        } catch (IOException lost) {
            // The loop tries again, and ends the connection in its usual way.
            return 0;
        }
    }

    private void onQueuedWriteEnded() {
        synchronized (writing) {
            queued--;
        }
    }
}
