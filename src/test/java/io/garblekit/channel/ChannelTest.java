package io.garblekit.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.Buffer;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every channel promises, in memory and over real sockets. */
class ChannelTest {
    enum Kind {
        MEMORY,
        PLAINTEXT,
        TLS
    }

    private static final Duration PATIENT = Duration.ofSeconds(60);
    private static final Duration IMPATIENT = Duration.ofSeconds(2);

    private final Coins coins = new Coins(1);
    private final List<Network> networks = new ArrayList<>();
    private Channel a;
    private Channel b;

    @AfterEach
    void close() {
        a.close();
        b.close();
        networks.forEach(Network::close);
    }

    @ParameterizedTest
    @EnumSource
    void bothSidesSendAtOnceAndNothingIsLostAtClose(Kind kind) {
        connect(kind, PATIENT);
        Buffer large = coins.buffer(30_000_001);
        CompletableFuture<Outcome<Boolean>> fromA = Outcome.start(() -> send(a, "large", large));
        CompletableFuture<Outcome<Boolean>> fromB = Outcome.start(() -> send(b, "large", large));
        assertThat(a.receive("large", Buffer.allocate(large.size())).contentEquals(large))
                .isTrue();
        assertThat(b.receive("large", Buffer.allocate(large.size())).contentEquals(large))
                .isTrue();
        fromA.join().get();
        fromB.join().get();

        Buffer last = large.slice(0, 5_000_000);
        a.send("last", last);
        a.close();
        assertThat(b.receive("last", Buffer.allocate(last.size())).contentEquals(last))
                .isTrue();
        assertThatThrownBy(() -> b.receive("more", last))
                .isInstanceOf(PeerException.class)
                .hasMessageContaining("a closed the connection");
    }

    /** The callers and the transport's thread take turns at the socket, and a sender's memory is its own again at once. */
    @ParameterizedTest
    @EnumSource
    void messagesOfAllSizesKeepTheirOrderOnBusySubstreams(Kind kind) {
        connect(kind, PATIENT);
        Buffer source = coins.buffer(400_000);
        List<CompletableFuture<Outcome<Boolean>>> talks = new ArrayList<>();
        for (int number = 0; number < 3; number++) {
            int seed = number;
            talks.add(Outcome.start(() -> takeTurns(a.substream(seed), source, seed, true)));
            talks.add(Outcome.start(() -> takeTurns(b.substream(seed), source, seed, false)));
        }
        assertThat(talks).allMatch(talk -> talk.join().get());
    }

    @ParameterizedTest
    @EnumSource
    void aFullSubstreamHoldsUpItsSenderAndNoOther(Kind kind) {
        connect(kind, PATIENT);
        Buffer large = coins.buffer(3_000_000 + Channel.OVERDRAFT_BYTES);
        CompletableFuture<Outcome<Boolean>> blocked = Outcome.start(() -> send(a.substream(1), "large", large));
        for (int i = 0; i < 100; i++) {
            a.substream(2).send("small", large.slice(i, 9));
            assertThat(b.substream(2).receive("small", Buffer.allocate(9)).contentEquals(large.slice(i, 9)))
                    .isTrue();
        }
        assertThat(blocked).isNotDone();
        assertThat(b.substream(1)
                        .receive("large", Buffer.allocate(large.size()))
                        .contentEquals(large))
                .isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aPeerThatNeitherReadsNorWritesTimesOut(Kind kind) {
        connect(kind, IMPATIENT);
        assertThatThrownBy(() -> a.send("large", Buffer.allocate(20_000_000 + Channel.OVERDRAFT_BYTES)))
                .isInstanceOf(PeerException.class)
                .hasMessageContaining("b was silent for 2s");
        assertThatThrownBy(() -> b.substream(1).receive("reply", Buffer.allocate(1)))
                .hasMessage("at the step 'reply', a was silent for 2s");
    }

    @ParameterizedTest
    @EnumSource
    void anotherStepOrLengthIsCheatingAndFinal(Kind kind) {
        connect(kind, PATIENT);
        a.send("one", Buffer.allocate(5));
        a.send("one", Buffer.allocate(4));
        b.send("two", Buffer.allocate(4));
        Outcome.of(() -> a.receive("one", Buffer.allocate(4)))
                .assertCaughtCheating("another message where 'one' was due");
        Outcome.of(() -> b.receive("one", Buffer.allocate(4)))
                .assertCaughtCheating("sent 5 bytes for 'one', which has 4");
        Outcome.of(() -> b.receive("one", Buffer.allocate(4))).assertCaughtCheating("sent 5 bytes");
    }

    @ParameterizedTest
    @EnumSource
    void anAbortsReasonArrivesAsPlainText(Kind kind) {
        connect(kind, PATIENT);
        a.abort("no\n\033[2Jway" + "!".repeat(1000));
        assertThatThrownBy(() -> b.receive("next", Buffer.allocate(1)))
                .hasMessageContaining("a gave up: no??[2Jway!")
                .matches(failure -> failure.getMessage().length() < 300);
    }

    @Test
    void bytesAndFlightsAreCounted() {
        connect(Kind.MEMORY, PATIENT);
        Buffer ten = Buffer.allocate(10);
        a.coalesce(() -> {
            a.send("first", ten);
            a.send("second", ten);
        });
        b.receive("first", ten);
        b.receive("second", ten);
        b.send("reply", ten);
        a.receive("reply", ten);
        assertThat(a.takeTraffic()).isEqualTo(new Traffic(8 + 2 * 18, 2));
        assertThat(b.takeTraffic()).isEqualTo(new Traffic(8 + 18, 2));
        assertThat(a.takeTraffic()).isEqualTo(new Traffic(0, 0));
    }

    @Test
    void anInterruptionEndsTheChannel() {
        connect(Kind.MEMORY, PATIENT);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> a.receive("never", Buffer.allocate(1))).hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();
        assertThatThrownBy(() -> a.substream(1).send("next", Buffer.allocate(1)))
                .hasMessageContainingAll("interrupted", "abandoned");
    }

    private static boolean send(Channel channel, String step, Buffer message) {
        channel.send(step, message);
        return true;
    }

    private void connect(Kind kind, Duration timeout) {
        if (kind == Kind.MEMORY) {
            networks.addAll(Collections.nCopies(2, new InMemoryNetwork(timeout)));
        } else {
            Settings settings = Settings.forParties(List.of("a", "b"))
                    .with("transport", kind == Kind.TLS ? "tls" : "plaintext", "test")
                    .with("timeout", Durations.format(timeout), "test");
            networks.addAll(new NetworkConfig(settings).startOnLoopback(List.of("a", "b")));
        }
        b = networks.get(1).connect("b", "a");
        a = networks.get(0).connect("a", "b");
    }

    /** Both sides draw the same sizes and turns. Returns whether all that arrived was right. */
    private static boolean takeTurns(Channel channel, Buffer source, int seed, boolean side) {
        Random script = new Random(seed);
        Buffer room = Buffer.allocate(source.size());
        boolean right = true;
        for (int turn = 0; turn < 600; turn++) {
            Buffer expected = source.slice(turn, script.nextInt(script.nextBoolean() ? 100 : 399_000));
            Buffer message = room.slice(0, expected.size());
            if (script.nextBoolean() == side) {
                channel.send("turn", message.copyFrom(expected));
                message.wipe();
            } else {
                right &= channel.receive("turn", message).contentEquals(expected);
            }
        }
        return right;
    }
}
