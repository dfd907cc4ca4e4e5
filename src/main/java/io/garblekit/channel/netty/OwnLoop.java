package io.garblekit.channel.netty;

import io.garblekit.annotation.Internal;
import io.garblekit.concurrent.OwnThreads;
import io.netty.channel.DefaultEventLoop;
import io.netty.channel.EventLoop;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** One event loop whose thread is gone when it is closed. */
@Internal
public final class OwnLoop implements AutoCloseable {
    private final OwnThreads threads;
    private final EventLoop loop;

    public OwnLoop(String job) {
        NettyVersion.requireSupported();
        this.threads = new OwnThreads(job, FastThreadLocalThread::new);
        this.loop = loopOutsideItsGroup(threads);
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

    /**
     * In Netty 4.1 only a group can make a loop. A group hears of its loops' end on Netty's global thread, which would then outlive
     * us by a second. So this group is left with an idle loop in place of the one that it has made.
     */
    @SuppressWarnings("deprecation") // What replaces it in Netty 4.2 is not in 4.1.
    private static EventLoop loopOutsideItsGroup(ThreadFactory threads) {
        CompletableFuture<EventLoop> made = new CompletableFuture<>();
        new NioEventLoopGroup(1, threads) {
            @Override
            protected EventLoop newChild(Executor executor, Object... arguments) throws Exception {
                made.complete(super.newChild(executor, arguments));
                return new DefaultEventLoop();
            }
        };
        return made.join();
    }
}
