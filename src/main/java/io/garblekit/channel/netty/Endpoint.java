package io.garblekit.channel.netty;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.tls.PinnedTls;
import io.garblekit.security.PeerException;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Who this party is, whom it knows, and how its sockets are set up. {@code tls} is null for plaintext. */
record Endpoint(
        String self, Map<String, Peer> peers, @Nullable PinnedTls tls, Duration timeout) {
    private static final int FLUSHES_AT_ONCE = 16;

    /** A peer without an address dials us. */
    record Peer(
            @Nullable InetSocketAddress address, @Nullable X509Certificate certificate) {}

    void setUp(SocketChannel socket, boolean dialling, ChannelHandler greeter) {
        socket.config().setTcpNoDelay(true).setKeepAlive(true);
        socket.config().setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(2048, 65536, 1 << 18));
        socket.pipeline().addLast(new FlushConsolidationHandler(FLUSHES_AT_ONCE, true));
        if (tls != null) {
            SslHandler handler = new SslHandler(tls.newEngine(dialling));
            // The listener and the dialler each keep one deadline over handshake and greeting together.
            handler.setHandshakeTimeoutMillis(0);
            socket.pipeline().addLast(handler);
        }
        socket.pipeline().addLast(greeter);
    }

    /** Whether the socket's other end has the certificate that is pinned for this name. */
    boolean authenticates(SocketChannel socket, String name) {
        Peer peer = peers.get(name);
        if (peer == null || tls == null) {
            return peer != null;
        }
        return PinnedTls.isFrom(socket.pipeline().get(SslHandler.class).engine(), requireNonNull(peer.certificate()));
    }

    static InetSocketAddress resolve(InetSocketAddress address) {
        return address.isUnresolved() ? new InetSocketAddress(address.getHostString(), address.getPort()) : address;
    }

    static String describe(InetSocketAddress address) {
        return address.getHostString() + ":" + address.getPort();
    }

    /** The most telling words of a failure, made safe to print, since they can quote the peer. */
    static String describe(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof CertificateException)) {
            cause = cause.getCause();
        }
        if (cause instanceof NotSslRecordException) {
            return "it does not speak TLS";
        }
        String text =
                Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        return PeerException.printable(text.substring(0, Math.min(text.length(), 200)));
    }
}
