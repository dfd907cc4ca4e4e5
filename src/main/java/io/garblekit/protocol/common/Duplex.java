package io.garblekit.protocol.common;

import io.garblekit.channel.Channel;
import io.garblekit.protocol.spi.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Rounds in which both parties send at once. If each sent everything before it read anything, flow control would stop
 * both, so a large round sends and receives on separate threads. A small one saves the hand-over.
 */
public record Duplex(Channel channel, Workers workers) {
    /** With the payload counted twice, this leaves room for the framing. */
    private static final int FRAMING = 64;

    /** Runs one round of a few short messages, for code that sends all of its own before it receives any. */
    public <T> T swap(Supplier<T> sendThenReceive) {
        List<T> result = new ArrayList<>();
        channel.simultaneously(1, () -> result.add(sendThenReceive.get()));
        return result.get(0);
    }

    /** Runs one round on the first channel, in which this side sends at most so many bytes. */
    public void exchange(long bytes, Runnable send, Runnable receive) {
        round(1, bytes, () -> channel.coalesce(send), receive);
    }

    /** Runs one round of tasks. Each sends at most so many bytes, to the peer's receiving task of the same number. */
    public void exchange(int tasks, long bytesEach, Workers.Task send, Workers.Task receive) {
        round(
                perSubstream(tasks),
                bytesEach,
                () -> workers.forEach(tasks, send),
                () -> workers.forEachReceiving(tasks, receive));
    }

    /** Runs such a round, and reports the sending as progress. */
    public void exchange(String stage, int tasks, long bytesEach, Workers.Task send, Workers.Task receive) {
        round(
                perSubstream(tasks),
                bytesEach,
                () -> workers.forEach(stage, tasks, send),
                () -> workers.forEachReceiving(tasks, receive));
    }

    /** Runs two conversations of so many flights, at once. They must use different substreams. */
    public void together(int flights, Runnable first, Runnable second) {
        channel.simultaneously(flights, () -> workers.together(first, second));
    }

    private void round(int parts, long bytesEach, Runnable send, Runnable receive) {
        if (2 * bytesEach + FRAMING > Channel.UNREAD_BYTES / Math.max(1, parts)) {
            together(1, send, receive);
            return;
        }
        channel.simultaneously(1, () -> {
            send.run();
            receive.run();
        });
    }

    private static int perSubstream(int tasks) {
        return (tasks + Workers.MAX_THREADS - 1) / Workers.MAX_THREADS;
    }
}
