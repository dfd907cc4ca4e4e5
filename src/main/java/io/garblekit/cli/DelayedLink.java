package io.garblekit.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Relays one loopback connection, and holds back every byte for a while, as a long distance would. */
final class DelayedLink implements AutoCloseable {
    private static final int READ_BYTES = 1 << 16;

    private final Duration oneWay;
    private final ScheduledExecutorService forward = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledExecutorService backward = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService readers = Executors.newFixedThreadPool(2);
    private final ServerSocket listener;

    DelayedLink(Duration roundTrip) {
        this.oneWay = roundTrip.dividedBy(2);
        try {
            this.listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the address to dial in place of the target. */
    InetSocketAddress to(InetSocketAddress target) {
        readers.execute(() -> {
            try (Socket near = listener.accept();
                    Socket far = new Socket(target.getAddress(), target.getPort())) {
                CompletableFuture<Void> back = CompletableFuture.runAsync(() -> relay(far, near, backward), readers);
                relay(near, far, forward);
                back.join();
            } catch (IOException e) {
                // The parties notice that the link is gone, and say so.
            }
        });
        return new InetSocketAddress(listener.getInetAddress(), listener.getLocalPort());
    }

    @Override
    public void close() {
        List.of(readers, forward, backward).forEach(ExecutorService::shutdown);
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The parties' flow control bounds what waits here. A write that fails ends in the same way as a read. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void relay(Socket from, Socket to, ScheduledExecutorService writer) {
        byte[] buffer = new byte[READ_BYTES];
        try {
            to.setTcpNoDelay(true);
            for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                byte[] piece = Arrays.copyOf(buffer, length);
                writer.schedule(() -> write(to, piece), oneWay.toNanos(), TimeUnit.NANOSECONDS);
            }
            writer.schedule(() -> end(to), oneWay.toNanos(), TimeUnit.NANOSECONDS)
                    .get();
        } catch (IOException | ExecutionException | RejectedExecutionException e) {
            // One side has hung up, which ends the run anyway.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Socket write(Socket socket, byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return socket;
    }

    private static Socket end(Socket socket) throws IOException {
        socket.shutdownOutput();
        return socket;
    }
}
