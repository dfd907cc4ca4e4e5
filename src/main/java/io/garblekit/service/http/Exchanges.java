package io.garblekit.service.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpContentException;
import io.netty.handler.timeout.IdleStateEvent;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Date;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's requests, answered in their order. All of it runs on the event loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close leaves nothing to do.
final class Exchanges extends SimpleChannelInboundHandler<FullHttpRequest> {
    static final int MAX_BODY_BYTES = 16 * 1024;

    /** Tells a connection to close once it has answered what it has read. */
    static final Object DRAIN = new Object();

    private static final Logger LOG = LoggerFactory.getLogger(Exchanges.class);

    /** A caller that sends on without reading cannot pile up more replies than this. */
    private static final int MOST_PIPELINED = 32;

    private static final int LINGER_SECONDS = 5;

    private final Function<Call, CompletableFuture<Reply>> routes;
    private final Runnable onPostServed;
    private final Deque<Exchange> unanswered = new ArrayDeque<>();
    private int unwritten;
    private boolean lastOneTaken;
    private boolean mayStillBeSending;

    private record Exchange(CompletableFuture<Reply> reply, HttpVersion version, HttpMethod method) {}

    Exchanges(Function<Call, CompletableFuture<Reply>> routes, Runnable onPostServed) {
        this.routes = routes;
        this.onPostServed = onPostServed;
    }

    private static FullHttpResponse toResponse(Reply reply, ByteBufAllocator buffers) {
        ByteBuf body = ByteBufUtil.writeUtf8(buffers, reply.body());
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(reply.status()), body);
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, reply.type())
                .set(HttpHeaderNames.DATE, DateFormatter.format(Date.from(Instant.now())))
                .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes());
        reply.headers().forEach(response.headers()::set);
        return response;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        if (lastOneTaken) {
            return;
        }
        unwritten++;
        mayStillBeSending = request.decoderResult().isFailure();
        lastOneTaken = !HttpUtil.isKeepAlive(request) || mayStillBeSending || unwritten == MOST_PIPELINED;
        Exchange exchange = new Exchange(replyTo(request, context), request.protocolVersion(), request.method());
        unanswered.add(exchange);
        exchange.reply().thenRunAsync(() -> writeReplies(context), context.executor());
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent) {
            context.close();
        } else if (event == DRAIN || event instanceof ChannelInputShutdownEvent) {
            // A caller that has shut its own direction still waits for its replies.
            lastOneTaken = true;
            mayStillBeSending = false;
            closeIfDone(context);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // Its message could quote what the caller sent.
        LOG.debug("An HTTP connection has failed: {}", cause.getClass().getName());
        context.close();
    }

    private CompletableFuture<Reply> replyTo(FullHttpRequest request, ChannelHandlerContext context) {
        if (request.decoderResult().cause() instanceof TooLongHttpContentException) {
            return completedFuture(Reply.error(413, "a body has at most " + MAX_BODY_BYTES + " bytes"));
        } else if (request.decoderResult().isFailure()) {
            return completedFuture(Reply.error(400, "this is not HTTP, or its head is too long"));
        }
        Optional<Reply> objection = RequestHeads.objectionTo(request);
        if (objection.isPresent()) {
            return completedFuture(objection.get());
        }
        Call call = new Call(
                request.method().name(),
                RequestHeads.pathOf(request),
                request.headers().get(HttpHeaderNames.AUTHORIZATION, ""),
                ByteBufUtil.getBytes(request.content()),
                context.executor());
        return completedFuture(call).thenCompose(routes).exceptionally(failure -> {
            LOG.error("Cannot answer an HTTP request", failure);
            return Reply.error(500, "internal error");
        });
    }

    private void writeReplies(ChannelHandlerContext context) {
        while (!unanswered.isEmpty() && unanswered.element().reply().isDone()) {
            Exchange exchange = unanswered.remove();
            FullHttpResponse response = toResponse(exchange.reply().join(), context.alloc());
            if (exchange.method().equals(HttpMethod.POST) && response.status().equals(HttpResponseStatus.OK)) {
                onPostServed.run();
            }
            boolean isLast = lastOneTaken && unanswered.isEmpty();
            HttpUtil.setKeepAlive(response.headers(), exchange.version(), !isLast);
            context.writeAndFlush(response).addListener(written -> {
                unwritten--;
                closeIfDone(context);
            });
        }
    }

    private void closeIfDone(ChannelHandlerContext context) {
        if (!lastOneTaken || unwritten > 0) {
            return;
        }
        if (mayStillBeSending && context.channel() instanceof DuplexChannel socket) {
            // Closing on unread bytes resets the connection, and the caller could lose the reply.
            socket.shutdownOutput();
            Future<?> linger = context.executor().schedule(() -> context.close(), LINGER_SECONDS, TimeUnit.SECONDS);
            socket.closeFuture().addListener(closed -> linger.cancel(false));
        } else {
            context.close();
        }
    }
}
