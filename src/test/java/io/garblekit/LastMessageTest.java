package io.garblekit;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Network;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.protocol.Protocol;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.SlowLink;
import io.garblekit.testing.Wiretap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A party ends without a failure only if its peer has all that it sent. */
class LastMessageTest {
    private static final String BANK = Jobs.GARBLER;
    private static final String SHOP = Jobs.EVALUATOR;
    private static final int FAST = Integer.MAX_VALUE;

    private final Wiretap banksTap = new Wiretap();
    private final Wiretap shopsTap = new Wiretap();
    private volatile SlowLink link;

    static Stream<Arguments> lastSenders() {
        return Stream.of(
                Arguments.of(Protocols.yao(), List.of(SHOP), BANK),
                Arguments.of(Protocols.yao(), List.of(BANK, SHOP), SHOP),
                Arguments.of(Protocols.lindellRiva(), List.of(SHOP), BANK),
                Arguments.of(Protocols.lindellRiva(), List.of(BANK), SHOP),
                Arguments.of(Protocols.authenticated(), List.of(SHOP), BANK),
                Arguments.of(Protocols.authenticated(), List.of(BANK), SHOP),
                Arguments.of(Protocols.lego(), List.of(SHOP), BANK),
                Arguments.of(Protocols.lego(), List.of(BANK), SHOP),
                Arguments.of(Protocols.dualEx(), List.of(BANK, SHOP), BANK),
                Arguments.of(Protocols.dualEx(), List.of(BANK, SHOP), SHOP),
                Arguments.of(Protocols.shelatShen(), List.of(SHOP), BANK));
    }

    @ParameterizedTest
    @MethodSource("lastSenders")
    void aPartyWhoseLastMessageIsLostFails(Protocol protocol, List<String> recipients, String sender)
            throws IOException {
        Job job = Jobs.job(protocol, Circuits.compare(8), recipients.toArray(String[]::new));
        loseLastMessage(job, sender.equals(BANK) ? banksTap : shopsTap);
        Both<Outputs, Outputs> run = run(job, FAST, Network.DEFAULT_TIMEOUT);
        assertThat((sender.equals(BANK) ? run.first() : run.second()).failure()).isInstanceOf(PeerException.class);
    }

    @Test
    void aShelatShenEvaluatorKeepsItsOutputIfTheEndOfItsProofIsLost() throws IOException {
        Job job = Jobs.job(Protocols.shelatShen(), Circuits.compare(8), BANK, SHOP);
        loseLastMessage(job, shopsTap);
        Both<Outputs, Outputs> run = run(job, FAST, Network.DEFAULT_TIMEOUT);
        assertThat(run.first().failure()).isInstanceOf(PeerException.class);
        assertThat(run.second().get().number("greater")).isOne();
    }

    @Test
    void yaoTablesThatTakeTwoTimeoutsAreDelivered() throws IOException {
        Job job = Jobs.job(Protocols.yao(), Circuits.compare(4096), SHOP);
        Both<Outputs, Outputs> run = run(job, 50_000, Duration.ofSeconds(3));
        run.first().get();
        assertThat(run.second().get().number("greater")).isOne();
    }

    /** An undisturbed run shows which message is the last. */
    private void loseLastMessage(Job job, Wiretap tap) throws IOException {
        Both<Outputs, Outputs> undisturbed = run(job, FAST, Network.DEFAULT_TIMEOUT);
        undisturbed.first().get();
        undisturbed.second().get();
        AtomicLong left = new AtomicLong(
                tap.transcript().stream().filter(Wiretap.Message::sent).count());
        // The link swallows the message, and breaks once the sender has had time to finish its call.
        tap.listen(message -> {
            if (message.sent() && left.decrementAndGet() == 0) {
                link.stall();
                CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(link::cut);
            }
        });
    }

    private Both<Outputs, Outputs> run(Job job, int bytesPerSecond, Duration timeout) throws IOException {
        try (NettyNetwork banks = NettyNetwork.builder(BANK)
                        .plaintext()
                        .timeout(timeout)
                        .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .accept(SHOP)
                        .start();
                SlowLink between = new SlowLink(banks.address(), bytesPerSecond);
                NettyNetwork shops = NettyNetwork.builder(SHOP)
                        .plaintext()
                        .timeout(timeout)
                        .dial(BANK, between.address())
                        .start()) {
            link = between;
            return Both.run(
                    () -> compute(job, BANK, banksTap.on(banks), Values.of("a", 9)),
                    () -> compute(job, SHOP, shopsTap.on(shops), Values.of("b", 4)));
        }
    }

    private static Outputs compute(Job job, String name, Network network, Values inputs) {
        try (Party party = job.join(name, network)) {
            return party.compute(inputs);
        }
    }
}
