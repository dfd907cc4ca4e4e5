package io.garblekit.channel.netty;

import io.garblekit.channel.Durations;
import io.garblekit.security.PeerException;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;

/** Dials a peer until it answers or the timeout passes. A refused identity ends the attempts at once. */
@SuppressWarnings("FutureReturnValueIgnored") // Every failure completes the attempt's own future.
final class Dialer {
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 250;
    /** Short, since the kernel's own retries grow too rare to notice a host that has just come up. */
    private static final int CONNECT_MILLIS = 4000;

    private final Endpoint endpoint;
    private final String peer;
    private final InetSocketAddress address;

    Dialer(Endpoint endpoint, String peer, InetSocketAddress address) {
        this.endpoint = endpoint;
        this.peer = peer;
        this.address = address;
    }

    SocketTransport dial() throws InterruptedException {
        long deadline = System.nanoTime() + endpoint.dialTimeout().toNanos();
        String obstacle = "it did not answer";
        for (long pause = FIRST_PAUSE_MILLIS;
                deadline - System.nanoTime() > 0 && !endpoint.sockets().isClosed();
                pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                return attempt(deadline);
            } catch (ExecutionException e) {
                if (e.getCause() instanceof PeerException refusal) {
                    throw refusal;
                }
                obstacle = Endpoint.describe(e);
            } catch (TimeoutException e) {
                break;
            }
            Thread.sleep(pause);
        }
        throw new PeerException("cannot reach " + where() + " within " + Durations.format(endpoint.dialTimeout()) + ": "
                + obstacle + ". Start " + peer + ", check its address, or raise the timeout");
    }

    private SocketTransport attempt(long deadline) throws InterruptedException, ExecutionException, TimeoutException {
        InetSocketAddress resolved = Endpoint.resolve(address);
        if (resolved.isUnresolved()) {
            throw new ExecutionException(new IOException("its host name is unknown"));
        }
        Attempt attempt = new Attempt();
        ChannelFuture connecting = new Bootstrap()
                .group(endpoint.sockets().loops)
                .channel(endpoint.sockets().socketType)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                .handler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel socket) {
                        endpoint.setUp(socket, true, attempt);
                    }
                })
                .connect(resolved);
        connecting.addListener(connected -> {
            if (connected.isSuccess()) {
                connecting.channel().writeAndFlush(new Greeting(Greeting.VERSION, endpoint.self(), peer).toBytes());
            } else {
                attempt.outcome.completeExceptionally(connected.cause());
            }
        });
        try {
            return attempt.outcome.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            connecting.channel().close();
            throw e;
        }
    }

    private String where() {
        return peer + " at " + Endpoint.describe(address);
    }

    private final class Attempt extends Greeter {
        final CompletableFuture<SocketTransport> outcome = new CompletableFuture<>();

        @Override
        void onGreeting(SocketChannel socket, Greeting greeting) {
            Optional<String> objection = endpoint.objectionTo(socket, peer);
            if (greeting.version() != Greeting.VERSION) {
                refuse("it speaks transport version " + greeting.version() + ", and we " + Greeting.VERSION);
            } else if (!greeting.from().equals(peer) || objection.isPresent()) {
                refuse("another party answers there, calling itself " + greeting.from()
                        + objection.map(why -> "; " + why).orElse(""));
            } else if (!greeting.to().equals(endpoint.self())) {
                refuse("it does not accept us as " + endpoint.self() + "; check that both have the same job");
            } else {
                outcome.complete(establish(socket, peer, endpoint.timeout()));
            }
        }

        @Override
        void onFailure(SocketChannel socket, Throwable cause) {
            String words = Endpoint.describe(cause);
            // The JDK's words, and BoringSSL's.
            if (words.contains("Received fatal alert") || words.contains("_ALERT_")) {
                refuse("it refused our certificate (" + words + "); check what it trusts for " + endpoint.self());
            } else if (cause.getCause() instanceof SSLHandshakeException) {
                refuse(words);
            } else {
                outcome.completeExceptionally(cause);
            }
        }

        private void refuse(String reason) {
            outcome.completeExceptionally(new PeerException("cannot connect to " + where() + ": " + reason));
        }
    }
}
