package io.garblekit.protocol.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Traffic;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Workers;
import io.garblekit.security.CheatingException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Match;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuplexTest {
    /** The largest that is sent before anything is read, and one that is larger than a window. */
    @ParameterizedTest
    @CsvSource({"1, 1, 87000", "1, 1, 1200000", "32, 1, 1200000", "3, 7, 1200000"})
    void bothPartiesSendAtOnceWithAnyNumbersOfThreads(int first, int second, int size) {
        Both<Traffic, Traffic> run = Match.overChannel(
                Duration.ofSeconds(20),
                channel -> twoRounds(channel, first, size),
                channel -> twoRounds(channel, second, size));
        assertThat(List.of(run.first().get(), run.second().get())).allSatisfy(traffic -> {
            assertThat(traffic.flights()).isEqualTo(2);
            assertThat(traffic.bytesSent()).isGreaterThan(2L * 70 * size);
        });
    }

    @Test
    void aFailedCheckStopsASenderThatWaitsForThePeer() {
        Channel silent = new InMemoryNetwork(Duration.ofHours(1)).connect("a", "b");
        try (Workers workers = Match.workers(silent, 2)) {
            Buffer large = Buffer.allocate(4 << 20);
            assertThatThrownBy(() -> new Duplex(silent, workers)
                            .exchange(
                                    4,
                                    large.size(),
                                    (task, stream) -> stream.send("large", large),
                                    (task, stream) -> CheatingException.unless(task != 3, "task three")))
                    .isInstanceOf(CheatingException.class);
        }
    }

    private static Traffic twoRounds(Channel channel, int threads, int size) {
        try (Workers workers = Match.workers(channel, threads)) {
            Toolkit toolkit = Toolkit.create();
            for (int round = 0; round < 2; round++) {
                new Duplex(channel, workers)
                        .exchange(
                                70,
                                size,
                                (task, stream) -> {
                                    try (Arena arena = toolkit.arena()) {
                                        Buffer message = arena.take(size);
                                        message.putInt(size - 4, task);
                                        stream.send("task", message);
                                    }
                                },
                                (task, stream) -> {
                                    try (Arena arena = toolkit.arena()) {
                                        assertThat(stream.receive("task", arena.take(size))
                                                        .getInt(size - 4))
                                                .isEqualTo(task);
                                    }
                                });
            }
            return channel.takeTraffic();
        }
    }
}
