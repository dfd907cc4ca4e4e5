package io.garblekit.channel.netty;

import io.garblekit.annotation.Internal;
import io.garblekit.concurrent.OwnThreads;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** One event loop whose thread is gone when it is closed. A group of loops would start Netty's global thread as it ends. */
@Internal
public final class OwnLoop implements AutoCloseable {
    private final OwnThreads threads;
    private final EventLoop loop;

    public OwnLoop(String job) {
        this.threads = new OwnThreads(job);
        ThreadFactory withNettysCaches =
                work -> threads.newThread(() -> FastThreadLocalThread.runWithFastThreadLocal(work));
        this.loop = new SingleThreadIoEventLoop(null, withNettysCaches, NioIoHandler.newFactory());
    }

    public EventLoop loop() {
        return loop;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The thread's end comes later than that future's.
    public void close() {
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS);
        threads.awaitEnd();
    }
}
