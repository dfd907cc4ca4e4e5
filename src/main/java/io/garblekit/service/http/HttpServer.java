package io.garblekit.service.http;

import io.garblekit.channel.netty.OwnLoop;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.security.InvalidInputException;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PoolArenaMetric;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoop;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.DecoderResult;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpMessage;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.TooLongHttpContentException;
import io.netty.handler.timeout.IdleStateHandler;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** HTTP/1.1 on one thread, with limits on connections, heads, bodies and idle time. Routes must not block. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a refused socket to close.
public final class HttpServer implements AutoCloseable {
    private static final int MOST_CONNECTIONS = 1024;
    private static final int IDLE_SECONDS = 60;
    private static final int DRAIN_SECONDS = 10;

    /** It has no caches for threads, so that it counts exactly what is in use. */
    private final PooledByteBufAllocator buffers = new PooledByteBufAllocator(
            true,
            1,
            1,
            PooledByteBufAllocator.defaultPageSize(),
            PooledByteBufAllocator.defaultMaxOrder(),
            0,
            0,
            false);

    private final OwnLoop ownLoop = new OwnLoop("http");
    private final EventLoop loop = ownLoop.loop();
    private final ChannelGroup connections = new DefaultChannelGroup(loop);

    /** The connections on which no POST has succeeded, oldest first. Only the event loop uses it. */
    private final Set<Channel> strangers = new LinkedHashSet<>();

    private final @Nullable Https tls;
    private final Channel listening;

    private HttpServer(
            InetSocketAddress address, @Nullable Https tls, Function<Call, CompletableFuture<Reply>> routes) {
        this.tls = tls;
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.ALLOCATOR, buffers)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel socket) {
                        admit(socket, routes);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            ownLoop.close();
            String why = address.isUnresolved()
                    ? "the host name is unknown"
                    : bound.cause().getMessage();
            throw new InvalidInputException(
                    "cannot listen for HTTP on " + address.getHostString() + ":" + address.getPort() + ": " + why,
                    bound.cause());
        }
        this.listening = bound.channel();
    }

    public static HttpServer start(
            InetSocketAddress address,
            @Nullable Supplier<Credentials> tls,
            Function<Call, CompletableFuture<Reply>> routes) {
        return new HttpServer(address, tls == null ? null : new Https(tls), routes);
    }

    /** It has the real port if port 0 was asked for. */
    public InetSocketAddress address() {
        return (InetSocketAddress) listening.localAddress();
    }

    public Optional<Instant> certificateExpiry() {
        return Optional.ofNullable(tls).map(Https::expiry);
    }

    /** If it keeps growing, there is a leak. */
    public long buffersInUse() {
        return Stream.concat(buffers.metric().directArenas().stream(), buffers.metric().heapArenas().stream())
                .mapToLong(PoolArenaMetric::numActiveAllocations)
                .sum();
    }

    /** Drains: answers the requests that it has read. */
    @Override
    public void close() {
        if (!loop.isShuttingDown()) {
            listening.close().awaitUninterruptibly();
            connections.forEach(socket -> socket.pipeline().fireUserEventTriggered(Exchanges.DRAIN));
            connections.newCloseFuture().awaitUninterruptibly(DRAIN_SECONDS, TimeUnit.SECONDS);
            ownLoop.close();
        }
    }

    static void speakHttp(ChannelPipeline pipeline, Exchanges exchanges) {
        // After the aggregator only a whole request counts as activity, so trickling bytes keeps nothing open.
        pipeline.addLast(new HttpServerCodec(), new Bodies(), new IdleStateHandler(IDLE_SECONDS, 0, 0), exchanges);
    }

    private void admit(SocketChannel socket, Function<Call, CompletableFuture<Reply>> routes) {
        connections.add(socket);
        strangers.add(socket);
        socket.closeFuture().addListener(closed -> strangers.remove(socket));
        if (connections.size() > MOST_CONNECTIONS) {
            // Idle strangers must not keep callers out.
            Channel oldest = strangers.iterator().next();
            strangers.remove(oldest);
            oldest.close();
        }
        if (tls != null) {
            socket.pipeline().addLast(tls.newHandler(socket.alloc()));
        }
        speakHttp(socket.pipeline(), new Exchanges(routes, () -> strangers.remove(socket)));
    }

    /** Passes on a body that is too long as a failed request, so that its reply takes its turn. */
    private static final class Bodies extends HttpObjectAggregator {
        Bodies() {
            super(Exchanges.MAX_BODY_BYTES);
        }

        /** A proxy may have seen this body end elsewhere, so nothing that follows it may pass for a request (RFC 9112, section 6.1). */
        @Override
        protected FullHttpMessage beginAggregation(HttpMessage head, ByteBuf content) throws Exception {
            if (head.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)) {
                head.headers().set(HttpHeaderNames.CONNECTION, "close");
            }
            return super.beginAggregation(head, content);
        }

        /** Netty's own replies take no turn and have no limit, so it may only say "continue", to a caller that reads. */
        @Override
        protected @Nullable Object newContinueResponse(HttpMessage head, int most, ChannelPipeline pipeline) {
            return HttpUtil.is100ContinueExpected(head)
                            && !isContentLengthInvalid(head, most)
                            && pipeline.channel().isWritable()
                    ? super.newContinueResponse(head, most, pipeline)
                    : null;
        }

        @Override
        protected void handleOversizedMessage(ChannelHandlerContext context, HttpMessage oversized) {
            FullHttpRequest request = new DefaultFullHttpRequest(
                    oversized.protocolVersion(), HttpMethod.POST, "/", Unpooled.EMPTY_BUFFER);
            request.setDecoderResult(DecoderResult.failure(new TooLongHttpContentException()));
            context.fireChannelRead(request);
        }
    }
}
