package io.garblekit.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/** A relay on loopback that carries so many bytes a second each way, and that a test can stall or cut. */
public final class SlowLink implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final int bytesPerSecond;
    private volatile boolean stalled;
    private volatile Predicate<String> cutsAt = piece -> false;

    public SlowLink(InetSocketAddress target, int bytesPerSecond) throws IOException {
        this.bytesPerSecond = bytesPerSecond;
        threads.execute(() -> Outcome.of(() -> acceptAll(target)));
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    /** From here on it takes all bytes and delivers none. */
    public void stall() {
        stalled = true;
    }

    /** Cuts the link in place of the first piece, in either direction, that the rule picks. */
    public void cutAt(Predicate<String> rule) {
        cutsAt = rule;
    }

    /** Drops its connections, with whatever they hold. */
    public void cut() {
        stall();
        for (Socket socket : sockets) {
            Outcome.of(() -> hangUp(socket));
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
        threads.shutdownNow();
    }

    private boolean acceptAll(InetSocketAddress target) throws IOException {
        while (!listener.isClosed()) {
            Socket near = listener.accept();
            // The target may start later, and its peer then dials again.
            Outcome<Socket> far = Outcome.of(() -> new Socket(target.getAddress(), target.getPort()));
            if (far.failure() != null) {
                near.close();
                continue;
            }
            List<Socket> ends = List.of(near, far.get());
            sockets.addAll(ends);
            threads.execute(() -> Outcome.of(() -> carry(ends.get(0), ends.get(1))));
            threads.execute(() -> Outcome.of(() -> carry(ends.get(1), ends.get(0))));
        }
        return true;
    }

    private long carry(Socket from, Socket to) throws IOException, InterruptedException {
        to.setTcpNoDelay(true);
        byte[] piece = new byte[8192];
        long carried = 0;
        try {
            for (int count; (count = from.getInputStream().read(piece)) > 0; carried += count) {
                Thread.sleep(1000L * count / bytesPerSecond);
                if (cutsAt.test(new String(piece, 0, count, ISO_8859_1))) {
                    cut();
                }
                if (!stalled) {
                    to.getOutputStream().write(piece, 0, count);
                }
            }
            return carried;
        } finally {
            to.shutdownOutput();
        }
    }

    private static boolean hangUp(Socket socket) throws IOException {
        socket.close();
        return true;
    }
}
