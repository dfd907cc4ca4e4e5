package io.garblekit.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.Protocols;
import io.garblekit.Values;
import io.garblekit.memory.Buffer;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Jobs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The application's own link, here a plain socket. */
class StreamChannelTest {
    private Socket banks;
    private Socket shops;

    @BeforeEach
    void connect() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            shops = new Socket(server.getInetAddress(), server.getLocalPort());
            banks = server.accept();
        }
    }

    @AfterEach
    void hangUp() throws IOException {
        banks.close();
        shops.close();
    }

    @Test
    void bothSidesCanSendAtOnceAndClosingClosesTheLink() {
        Job job = Jobs.job(Protocols.dualEx(), Fixtures.AES, "shop");
        Both<Outputs, Outputs> run = Both.run(
                () -> compute(job, "bank", "shop", banks, Values.of("key", Fixtures.hex(Fixtures.KEY))),
                () -> compute(job, "shop", "bank", shops, Values.of("block", Fixtures.hex(Fixtures.BLOCK))));
        run.first().get();
        assertThat(run.second().get().bytes("ciphertext")).isEqualTo(Fixtures.hex(Fixtures.CIPHERTEXT));
        Fixtures.soon().until(() -> banks.isClosed() && shops.isClosed());
    }

    @Test
    void aPeerThatDoesNotReadCostsOneTimeoutAndNoThread() throws IOException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Channel channel = over(banks, "shop", Duration.ofMillis(300));
        assertThatThrownBy(() -> channel.send("much", Buffer.allocate(30_000_000)))
                .hasMessageContaining("silent");
        channel.close();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().equals("garblekit-stream") && !before.contains(thread));
        assertThat(banks.isClosed()).isTrue();
    }

    @Test
    void aLostLinkIsAPeerFailure() throws IOException {
        Channel channel = over(banks, "shop", Duration.ofHours(1));
        shops.close();
        assertThatThrownBy(() -> channel.receive("anything", Buffer.allocate(1)))
                .isInstanceOf(PeerException.class)
                .hasMessageContaining("was lost");
    }

    @Test
    void aChannelServesOneConnection() throws IOException {
        try (Network network = Network.of(Map.of("shop", over(banks, "shop", Duration.ofHours(1))))) {
            network.connect("bank", "shop");
            assertThatThrownBy(() -> network.connect("bank", "shop")).hasMessageContaining("no unused channel to shop");
        }
    }

    private static Outputs compute(Job job, String self, String peer, Socket socket, Values values) throws IOException {
        try (Party party = job.join(self, Network.of(Map.of(peer, over(socket, peer, Network.DEFAULT_TIMEOUT))))) {
            return party.compute(values);
        }
    }

    private static Channel over(Socket socket, String peer, Duration timeout) throws IOException {
        return Channel.over(socket.getInputStream(), socket.getOutputStream(), socket, peer, timeout);
    }
}
