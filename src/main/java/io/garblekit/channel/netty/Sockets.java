package io.garblekit.channel.netty;

import io.garblekit.concurrent.OwnThreads;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.StreamSupport;

/** A network's event loop, its own or the application's, and the sockets that it has open there. */
final class Sockets {
    private static final Duration LONGEST_CLOSE = Duration.ofSeconds(5);
    private static final int HANDSHAKE_THREADS = 4;
    private static final int WAITING_HANDSHAKES = 256;

    final EventLoopGroup loops;
    final Class<? extends SocketChannel> socketType;
    final Class<? extends ServerSocketChannel> listenerType;

    private final OwnThreads handshakeThreads = new OwnThreads("tls");

    /** Runs the parts of a TLS handshake that may block. */
    final ExecutorService handshakes = handshakeThreads.boundedPool(HANDSHAKE_THREADS, WAITING_HANDSHAKES);

    private final Runnable release;
    private final Set<Channel> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    Sockets(
            EventLoopGroup loops,
            Class<? extends SocketChannel> socketType,
            Class<? extends ServerSocketChannel> listenerType,
            Runnable release) {
        this.loops = loops;
        this.socketType = socketType;
        this.listenerType = listenerType;
        this.release = release;
    }

    static Sockets withOwnLoop() {
        OwnLoop own = new OwnLoop("io");
        return new Sockets(own.loop(), DirectSocket.class, DirectSocket.Acceptor.class, own::close);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a latecomer to close.
    void track(Channel socket) {
        open.add(socket);
        socket.closeFuture().addListener(unused -> open.remove(socket));
        if (closed) {
            socket.close();
        }
    }

    boolean isClosed() {
        return closed || loops.isShuttingDown();
    }

    void requireOffTheLoop() {
        if (isOnTheLoop()) {
            throw new IllegalStateException("this call blocks, so it cannot run on the network's own event loop");
        }
    }

    void close() {
        closed = true;
        if (!loops.isShuttingDown()) {
            List<Future<?>> closing =
                    open.stream().<Future<?>>map(Sockets::closeAndRelease).toList();
            if (!isOnTheLoop()) {
                closing.forEach(socket -> socket.awaitUninterruptibly(LONGEST_CLOSE.toMillis()));
            }
        }
        handshakeThreads.stop(handshakes, LONGEST_CLOSE);
        release.run();
    }

    /** NIO frees a port only at the loop's next turn. */
    @SuppressWarnings("FutureReturnValueIgnored") // The one that is returned ends later.
    private static Future<?> closeAndRelease(Channel socket) {
        Promise<Boolean> released = socket.eventLoop().newPromise();
        socket.close()
                .addListener(closed ->
                        socket.eventLoop().schedule(() -> released.trySuccess(true), 1, TimeUnit.MILLISECONDS));
        return released;
    }

    private boolean isOnTheLoop() {
        return StreamSupport.stream(loops.spliterator(), false).anyMatch(EventExecutor::inEventLoop);
    }
}
