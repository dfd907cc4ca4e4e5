package io.garblekit.protocol.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.memory.Buffer;
import io.garblekit.security.CheatingException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkersTest {
    @ParameterizedTest
    @CsvSource({"1, 32", "32, 1", "3, 7"})
    void anyNumbersOfThreadsAgreeOnTheWire(int senders, int receivers) {
        // Each message is larger than a substream's window, and there are more tasks than substreams.
        int size = 1_200_000;
        Set<Integer> received = ConcurrentHashMap.newKeySet();
        Both<?, ?> run = Match.overChannel(
                channel -> forEach(channel, senders, (index, stream) -> {
                    Buffer message = Buffer.allocate(size);
                    message.putInt(size - 4, index);
                    stream.send("task", message);
                }),
                channel -> forEach(channel, receivers, (index, stream) -> {
                    assertThat(stream.receive("task", Buffer.allocate(size)).getInt(size - 4))
                            .isEqualTo(index);
                    received.add(index);
                }));
        run.first().get();
        run.second().get();
        assertThat(received).hasSize(80);
    }

    @Test
    void onlyALoneTaskSpreadsItsPartsOverTheThreads() {
        try (Workers workers = Match.workers(new InMemoryNetwork().connect("a", "b"), 2)) {
            List<CompletableFuture<Thread>> parts = List.of(new CompletableFuture<>(), new CompletableFuture<>());
            workers.forEach(
                    1,
                    (task, stream) -> workers.inParts(2, part -> {
                        parts.get(part).complete(Thread.currentThread());
                        parts.get(1 - part).join();
                    }));
            assertThat(parts.get(0).join()).isNotSameAs(parts.get(1).join());

            workers.forEach(2, (task, stream) -> {
                Thread own = Thread.currentThread();
                workers.inParts(100, part -> assertThat(Thread.currentThread()).isSameAs(own));
            });
        }
    }

    @Test
    void aFailureStopsTasksThatWaitForThePeer() {
        Channel silent = new InMemoryNetwork(Duration.ofHours(1)).connect("a", "b");
        Outcome.of(() -> forEach(silent, 4, (index, stream) -> {
                    CheatingException.unless(index != 3, "task three");
                    stream.receive("never", Buffer.allocate(1));
                }))
                .assertCaughtCheating("task three");
    }

    @Test
    void cheatingIsReportedEvenIfAnotherTaskFailsFirst() {
        CompletableFuture<Void> bothRun = new CompletableFuture<>();
        Outcome.of(() -> forEach(new InMemoryNetwork().connect("a", "b"), 2, (index, stream) -> {
                    if (index == 0) {
                        bothRun.join();
                        throw new IllegalStateException("closed");
                    }
                    bothRun.complete(null);
                    while (!Thread.currentThread().isInterrupted()) {
                        LockSupport.park();
                    }
                    throw new CheatingException("the cause");
                }))
                .assertCaughtCheating("the cause");
    }

    private static boolean forEach(Channel channel, int threads, Workers.Task task) {
        try (Workers workers = Match.workers(channel, threads)) {
            workers.forEach(80, task);
            return true;
        }
    }
}
