package io.garblekit.channel.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Buffer;
import io.garblekit.testing.Loopback;
import io.garblekit.testing.Processes;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The dialler is a process with a hosts file of its own, in which the name has two addresses of loopback. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "other systems have one loopback address for IPv4")
class HostNameTest {
    private static final String NAME = "bank.test";

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    private final int port = Loopback.quietPort();
    private final InetSocketAddress first = new InetSocketAddress("127.0.0.2", port);
    private final InetSocketAddress second = new InetSocketAddress("127.0.0.3", port);

    @ParameterizedTest(name = "resolved by the application: {0}")
    @ValueSource(booleans = {false, true})
    void theSecondAddressIsTriedIfNothingListensAtTheFirst(boolean resolved) throws IOException {
        assertReachesTheSecond(resolved);
    }

    @Test
    void orIfTheFirstNeverGreets() throws IOException {
        try (ServerSocket mute = new ServerSocket()) {
            mute.bind(first);
            assertReachesTheSecond(false);
        }
    }

    @Test
    void orIfAnotherPartyAnswersThere() throws IOException {
        try (NettyNetwork mint = listen("mint", first)) {
            assertThat(mint.address()).isEqualTo(first);
            assertReachesTheSecond(false);
        }
    }

    @Test
    void aFailureNamesEachAddress() throws IOException {
        Processes.Running shop = dial(false, 3);
        assertThat(shop.status()).isNotZero();
        assertThat(shop.err()).contains("cannot reach bank at " + NAME, "refused at 127.0.0.2", "refused at 127.0.0.3");
    }

    private void assertReachesTheSecond(boolean resolved) throws IOException {
        try (NettyNetwork bank = listen("bank", second)) {
            Processes.Running shop = dial(resolved, 10);
            assertThat(shop.status()).as(shop::err).isZero();
            assertThat(shop.out()).contains("delivered");
            assertThat(bank.address()).isEqualTo(second);
        }
    }

    private static NettyNetwork listen(String self, InetSocketAddress address) {
        return NettyNetwork.builder(self)
                .plaintext()
                .listen(address)
                .accept("shop")
                .start();
    }

    private Processes.Running dial(boolean resolved, int seconds) throws IOException {
        Path hosts = Files.writeString(
                folder.resolve("hosts"), "127.0.0.1 localhost\n127.0.0.2 " + NAME + "\n127.0.0.3 " + NAME + "\n");
        return processes.startJava(
                List.of("-Djdk.net.hosts.file=" + hosts), Shop.class, "" + port, "" + resolved, "" + seconds);
    }

    static final class Shop {
        @SuppressWarnings("AddressSelection") // Applications resolve a name so, and must reach its second address too.
        public static void main(String[] arguments) {
            int port = Integer.parseInt(arguments[0]);
            InetSocketAddress address = Boolean.parseBoolean(arguments[1])
                    ? new InetSocketAddress(NAME, port)
                    : InetSocketAddress.createUnresolved(NAME, port);
            try (NettyNetwork network = NettyNetwork.builder("shop")
                            .plaintext()
                            .timeout(Duration.ofSeconds(Long.parseLong(arguments[2])))
                            .dial("bank", address)
                            .start();
                    Channel channel = network.connect("shop", "bank")) {
                channel.send("hello", Buffer.allocate(1));
            }
            System.out.println("delivered");
        }
    }
}
