package io.garblekit.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.memory.Buffer;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.SlowLink;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The long message takes twice the timeout to cross the link, though the sockets' buffers take it at once. */
class SlowLinkTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final int BYTES_PER_SECOND = 100_000;
    private static final Credentials A = Credentials.generate("a", Duration.ofDays(1));
    private static final Credentials B = Credentials.generate("b", Duration.ofDays(1));

    private final Buffer longMessage = new Coins(1).buffer(4 * BYTES_PER_SECOND);
    private final Buffer shortMessage = Buffer.allocate(1);
    private NettyNetwork listening;
    private NettyNetwork dialling;
    private SlowLink link;
    private Channel a;
    private Channel b;

    @BeforeEach
    void connect() throws IOException {
        listening = NettyNetwork.builder("a")
                .tls(A)
                .timeout(TIMEOUT)
                .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .accept("b", B.certificate())
                .start();
        link = new SlowLink(listening.address(), BYTES_PER_SECOND);
        dialling = NettyNetwork.builder("b")
                .tls(B)
                .timeout(TIMEOUT)
                .dialTimeout(Network.DEFAULT_TIMEOUT)
                .dial("a", link.address(), A.certificate())
                .start();
        b = dialling.connect("b", "a");
        a = listening.connect("a", "b");
    }

    @AfterEach
    void close() throws IOException {
        link.close();
        a.abort("the test is over");
        b.abort("the test is over");
        listening.close();
        dialling.close();
    }

    @Test
    void closingWaitsUntilThePeerHasEverything() {
        a.send("long", longMessage);
        a.close();
        link.cut();
        assertThat(receiveLong(b)).isTrue();
    }

    @Test
    void aPeerIsNotSilentWhileOurBytesFlowToIt() {
        a.send("long", longMessage);
        Both<Buffer, Boolean> run = Both.run(() -> a.receive("reply", Buffer.allocate(1)), () -> {
            boolean whole = receiveLong(b);
            b.send("reply", Buffer.copyOf(new byte[] {42}));
            return whole;
        });
        assertThat(run.first().get().toArray()).containsExactly(42);
        assertThat(run.second().get()).isTrue();
    }

    @Test
    void norWhileItsBytesForAnotherSubstreamFlowToUs() {
        a.substream(1).send("long", longMessage);
        a.send("short", shortMessage);
        b.receive("short", shortMessage);
        assertThat(receiveLong(b.substream(1))).isTrue();
    }

    @Test
    void norWhileItSlowlyReadsWhatHasArrived() throws InterruptedException {
        try (Network quick = new InMemoryNetwork(TIMEOUT);
                Channel sender = quick.connect("a", "b");
                Channel reader = quick.connect("b", "a")) {
            Buffer piece = Buffer.allocate(10_000);
            for (int i = 0; i < 20; i++) {
                sender.send("piece", piece);
            }
            CompletableFuture<Outcome<Buffer>> reply = Outcome.start(() -> sender.receive("reply", Buffer.allocate(1)));
            for (int i = 0; i < 20; i++) {
                Thread.sleep(TIMEOUT.toMillis() / 10);
                reader.receive("piece", piece);
            }
            reader.send("reply", Buffer.copyOf(new byte[] {42}));
            assertThat(reply.join().get().toArray()).containsExactly(42);
        }
    }

    @Test
    void norWhileAConnectionThatSharesItsProgressMoves() {
        try (Network quick = new InMemoryNetwork(TIMEOUT);
                Channel toThird = quick.connect("b", "c");
                Channel third = quick.connect("c", "b")) {
            toThird.shareProgressWith(b);
            CompletableFuture<Outcome<Buffer>> reply =
                    Outcome.start(() -> toThird.receive("reply", Buffer.allocate(1)));
            a.send("long", longMessage);
            assertThat(receiveLong(b)).isTrue();
            third.send("reply", Buffer.copyOf(new byte[] {42}));
            assertThat(reply.join().get().toArray()).containsExactly(42);
        }
    }

    @Test
    void closingFailsIfTheLinkStalls() {
        a.send("long", longMessage);
        link.stall();
        assertThatThrownBy(a::close)
                .isInstanceOf(PeerException.class)
                .hasMessage("at the step 'delivering the last messages', b was silent for 2s");
    }

    @Test
    void closingFailsIfTheLinkBreaks() {
        a.send("long", longMessage);
        link.cut();
        assertThatThrownBy(a::close).isInstanceOf(PeerException.class).hasMessageContaining("was lost");
    }

    @Test
    void closingFailsIfThePeerLeavesTooEarly() {
        a.send("long", longMessage);
        b.abort("it has no time");
        assertThatThrownBy(a::close).isInstanceOf(PeerException.class).hasMessageContaining("b gave up");
    }

    @Test
    void aFailureThatACallHasReportedIsNotThrownAgain() {
        a.send("long", longMessage);
        link.cut();
        assertThatThrownBy(a::awaitDelivery).isInstanceOf(PeerException.class);
        assertThatCode(a::close).doesNotThrowAnyException();
    }

    @Test
    void anAnswerConfirmsWhatItAnswers() {
        a.send("short", shortMessage);
        b.receive("short", shortMessage);
        b.send("reply", shortMessage);
        a.receive("reply", shortMessage);
        link.stall();
        assertThatCode(a::awaitDelivery).doesNotThrowAnyException();
    }

    private boolean receiveLong(Channel channel) {
        return channel.receive("long", Buffer.allocate(longMessage.size())).contentEquals(longMessage);
    }
}
