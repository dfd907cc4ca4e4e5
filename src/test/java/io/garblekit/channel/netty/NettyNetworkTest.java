package io.garblekit.channel.netty;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.Channel;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.memory.Buffer;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Outcome;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who gets in. Every socket here is one that the test opened on loopback. */
class NettyNetworkTest {
    private static final Duration DAY = Duration.ofDays(1);
    private static final Credentials BANK = Credentials.generate("bank", DAY);
    private static final Credentials SHOP = Credentials.generate("shop", DAY);
    private static final Credentials OTHER = Credentials.generate("shop", DAY);
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable resource : open) {
            resource.close();
        }
    }

    @Test
    void strangersDoNotDisturbTheWaitForThePeer() throws IOException {
        NettyNetwork bank = start(bank());
        CompletableFuture<Outcome<Channel>> waiting = Outcome.start(() -> bank.connect("bank", "shop"));
        socketTo(bank).close();
        socketTo(bank).getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII));
        socketTo(bank).getOutputStream().write(new byte[] {22, 3, 3, 60, 0, 1});
        for (int idle = 0; idle < 150; idle++) {
            socketTo(bank);
        }
        assertRefused(dialling(bank, "shop", OTHER), "shop", "refused our certificate");
        assertThat(waiting).isNotDone();

        Channel fromShop = keep(dialling(bank, "shop", SHOP).connect("shop", "bank"));
        assertCarries(fromShop, keep(waiting.join().get()));
    }

    @Test
    void aPinnedCertificateServesOnlyItsOwnName() {
        NettyNetwork bank = start(bank().accept("auditor", OTHER.certificate()).timeout(Duration.ofSeconds(3)));
        assertRefused(dialling(bank, "shop", OTHER), "shop", "does not accept us as shop");
        assertThatThrownBy(() -> bank.connect("bank", "shop"))
                .hasMessageContaining("calls itself shop, but its certificate is not the pinned one");
    }

    @Test
    void aListenerWithAnotherCertificateIsRefused() {
        NettyNetwork impostor = start(bank().tls(OTHER));
        assertRefused(dialling(impostor, "shop", SHOP), "shop", "its certificate is not the pinned one");
        NettyNetwork knowsBoth = start(NettyNetwork.builder("shop")
                .tls(SHOP)
                .dial("bank", impostor.address(), BANK.certificate())
                .dial("auditor", impostor.address(), OTHER.certificate()));
        assertRefused(knowsBoth, "shop", "another party answers there");
    }

    @Test
    void boringSslLoadsWhereTheNativeKernelsDo() {
        Fixtures.assumeNative();
        assertThat(BoringSsl.obstacle()).isEmpty();
    }

    /** BoringSSL knows fewer kinds than the JDK. */
    @ParameterizedTest
    @CsvSource({
        "EC, 384, SHA384withECDSA",
        "EC, 521, SHA512withECDSA",
        "RSA, 2048, SHA256withRSA",
        "Ed25519, 255, Ed25519",
        "Ed448, 448, Ed448"
    })
    void eitherSideMayHaveAnotherKindOfKey(String type, int bits, String signature) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(type);
        generator.initialize(bits);
        KeyPair pair = generator.generateKeyPair();
        X509Certificate certificate = new JcaX509CertificateConverter()
                .getCertificate(new JcaX509v3CertificateBuilder(
                                new X500Principal("CN=unusual"),
                                BigInteger.ONE,
                                SHOP.certificate().getNotBefore(),
                                SHOP.certificate().getNotAfter(),
                                new X500Principal("CN=unusual"),
                                pair.getPublic())
                        .build(new JcaContentSignerBuilder(signature).build(pair.getPrivate())));
        Credentials unusual = new Credentials(pair.getPrivate(), certificate);
        for (List<Credentials> both : List.of(List.of(BANK, unusual), List.of(unusual, SHOP))) {
            NettyNetwork bank = start(NettyNetwork.builder("bank")
                    .tls(both.get(0))
                    .listen(ANY_PORT)
                    .accept("shop", both.get(1).certificate()));
            NettyNetwork shop = start(NettyNetwork.builder("shop")
                    .tls(both.get(1))
                    .dial("bank", bank.address(), both.get(0).certificate()));
            assertCarries(keep(shop.connect("shop", "bank")), keep(bank.connect("bank", "shop")));
        }
    }

    @Test
    void anExpiredCertificateIsRefused() {
        Credentials expired = Credentials.generate("bank", Duration.ofHours(-1));
        InetSocketAddress address = start(bank().tls(expired)).address();
        assertRefused(
                start(NettyNetwork.builder("shop").tls(SHOP).dial("bank", address, expired.certificate())),
                "shop",
                "expired");
    }

    @ParameterizedTest
    @CsvSource({"TLSv1.2, protocol_version", "TLSv1.3, certificate"})
    void olderTlsAndAClientWithoutACertificateAreRefused(String version, String alert) throws Exception {
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        trusted.setCertificateEntry("bank", BANK.certificate());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("SunX509");
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        SSLSocket socket =
                keep((SSLSocket) context.getSocketFactory().createSocket(socketTo(start(bank())), null, 0, true));
        socket.setEnabledProtocols(new String[] {version});
        assertThatThrownBy(() -> socket.getInputStream().read())
                .hasMessageContaining("fatal alert")
                .hasMessageContaining(alert);
    }

    @Test
    void plaintextMustBeAskedForAndDoesNotMeetTls() {
        assertThatThrownBy(() -> NettyNetwork.builder("shop").start()).hasMessageContaining("explicit plaintext()");
        NettyNetwork bank = start(bank().timeout(Duration.ofSeconds(3)));
        assertRefused(
                start(NettyNetwork.builder("shop")
                        .plaintext()
                        .timeout(Duration.ofSeconds(3))
                        .dial("bank", bank.address())),
                "shop",
                "same transport");
        assertThatThrownBy(() -> bank.connect("bank", "shop")).hasMessageContaining("it does not speak TLS");
    }

    @Test
    void theDiallerMayStartFirst() throws IOException, InterruptedException {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Fixtures.freePort());
        NettyNetwork shop = start(NettyNetwork.builder("shop").tls(SHOP).dial("bank", address, BANK.certificate()));
        CompletableFuture<Outcome<Channel>> dialling = Outcome.start(() -> shop.connect("shop", "bank"));
        Thread.sleep(300);
        Channel atBank = keep(start(bank().listen(address)).connect("bank", "shop"));
        assertCarries(keep(dialling.join().get()), atBank);
    }

    @Test
    void oneListenerServesSeveralConnectionsFromOnePeerAndSkipsDeadOnes() {
        NettyNetwork bank = start(bank());
        NettyNetwork shop = dialling(bank, "shop", SHOP);
        shop.connect("shop", "bank").close();
        Channel first = keep(shop.connect("shop", "bank"));
        Channel second = keep(shop.connect("shop", "bank"));
        Buffer early = new Coins(1).buffer(1_000_000);
        second.send("early", early);
        assertCarries(first, keep(bank.connect("bank", "shop")));
        assertThat(keep(bank.connect("bank", "shop"))
                        .receive("early", Buffer.allocate(early.size()))
                        .contentEquals(early))
                .isTrue();
    }

    @Test
    void oneCertificateCannotStandForTwoParties() {
        for (Credentials reused : List.of(BANK, SHOP)) {
            assertThatThrownBy(
                            () -> bank().accept("auditor", reused.certificate()).start())
                    .hasMessageContaining("auditor has the same certificate as another party");
        }
    }

    @ParameterizedTest
    @CsvSource({"1, shop, bank, transport version 1", "3, eve, bank, calls itself eve", "3, shop, mint, asks for mint"})
    void aGreetingOfAnotherVersionOrPartyIsTurnedAway(int version, String from, String to, String reason)
            throws IOException {
        NettyNetwork bank = start(plainBank().timeout(Duration.ofSeconds(3)));
        assertThat(greet(socketTo(bank), new Greeting(version, from, to)))
                .contains(new Greeting(Greeting.VERSION, "bank", ""));
        assertThatThrownBy(() -> bank.connect("bank", "shop")).hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"1, bank, transport version 1", "3, mint, calling itself mint"})
    void aListenerOfAnotherVersionOrNameIsRefused(int version, String name, String reason) throws IOException {
        ServerSocket server = keep(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        NettyNetwork shop = start(NettyNetwork.builder("shop").plaintext().dial("bank", (InetSocketAddress)
                server.getLocalSocketAddress()));
        CompletableFuture<Outcome<Channel>> dialling = Outcome.start(() -> shop.connect("shop", "bank"));
        greet(keep(server.accept()), new Greeting(version, name, "shop"));
        assertThat(dialling.join().failure()).isInstanceOf(PeerException.class).hasMessageContaining(reason);
    }

    @Test
    void aGreetingWithAnotherFirstWordGetsNoAnswer() throws IOException {
        Socket socket = socketTo(start(plainBank()));
        byte[] greeting = ByteBufUtil.getBytes(new Greeting(Greeting.VERSION, "shop", "bank").toBytes());
        greeting[0]++;
        socket.getOutputStream().write(greeting);
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource({"0, PT0.2S", "128, PT1H"})
    void aSilentStrangerIsClosedAtTheTimeoutOrWhenTooManyFollowIt(int followers, Duration timeout) throws IOException {
        NettyNetwork bank = start(plainBank().timeout(timeout));
        Socket first = socketTo(bank);
        for (int i = 0; i < followers; i++) {
            socketTo(bank);
        }
        first.setSoTimeout(15_000);
        assertThat(first.getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void aSlowPeerKeepsItsPlaceBeforeFewerStrangers() throws IOException {
        NettyNetwork bank = start(plainBank());
        Greeting fromShop = new Greeting(Greeting.VERSION, "shop", "bank");
        Socket first = socketTo(bank);
        for (int i = 0; i < 126; i++) {
            socketTo(bank);
        }
        // The answer to the 128th shows that the listener has taken them all.
        assertThat(greet(socketTo(bank), fromShop)).isPresent();
        assertThat(greet(first, fromShop)).isPresent();
    }

    @Test
    void aPeerCannotPileUpUnclaimedConnections() throws IOException {
        NettyNetwork bank = start(plainBank());
        Greeting fromShop = new Greeting(Greeting.VERSION, "shop", "bank");
        for (int held = 0; held < 16; held++) {
            assertThat(greet(socketTo(bank), fromShop)).contains(new Greeting(Greeting.VERSION, "bank", "shop"));
        }
        assertThat(greet(socketTo(bank), fromShop)).isEmpty();
    }

    /** Flow control alone would let all of this in; the socket's own buffers take only a part. */
    @Test
    void anUnclaimedConnectionIsNotReadWithoutLimit() {
        NettyNetwork bank = start(plainBank());
        NettyNetwork shop = start(NettyNetwork.builder("shop")
                .plaintext()
                .timeout(Duration.ofSeconds(3))
                .dial("bank", bank.address()));
        Channel early = keep(shop.connect("shop", "bank"));
        Buffer withinTheWindow = Buffer.allocate(1_000_000);
        assertThatThrownBy(() -> IntStream.range(0, Channel.SUBSTREAMS)
                        .forEach(number -> early.substream(number).send("early", withinTheWindow)))
                .hasMessageContaining("bank was silent");
    }

    @Test
    void aPortInUseIsNamed() {
        InetSocketAddress taken = start(bank()).address();
        assertThatThrownBy(() -> bank().listen(taken).start())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("bank cannot listen on");
    }

    private static NettyNetwork.Builder bank() {
        return NettyNetwork.builder("bank").tls(BANK).listen(ANY_PORT).accept("shop", SHOP.certificate());
    }

    private static NettyNetwork.Builder plainBank() {
        return NettyNetwork.builder("bank").plaintext().listen(ANY_PORT).accept("shop");
    }

    /** The other side's greeting, unless it hangs up without one. */
    private static Optional<Greeting> greet(Socket socket, Greeting greeting) throws IOException {
        socket.getOutputStream().write(ByteBufUtil.getBytes(greeting.toBytes()));
        byte[] answer = socket.getInputStream().readNBytes(Greeting.BYTES);
        return answer.length == 0 ? Optional.empty() : Optional.of(Greeting.read(Unpooled.wrappedBuffer(answer)));
    }

    private NettyNetwork dialling(NettyNetwork bank, String name, Credentials credentials) {
        return start(NettyNetwork.builder(name).tls(credentials).dial("bank", bank.address(), BANK.certificate()));
    }

    private static void assertRefused(NettyNetwork network, String self, String reason) {
        assertThatThrownBy(() -> network.connect(self, "bank"))
                .isInstanceOf(PeerException.class)
                .hasMessageContaining(reason);
    }

    private static void assertCarries(Channel from, Channel to) {
        from.send("hello", Buffer.copyOf(new byte[] {42}));
        assertThat(to.receive("hello", Buffer.allocate(1)).toArray()).containsExactly(42);
    }

    private Socket socketTo(NettyNetwork network) throws IOException {
        return keep(new Socket(network.address().getAddress(), network.address().getPort()));
    }

    private NettyNetwork start(NettyNetwork.Builder builder) {
        return keep(builder.start());
    }

    private <T extends AutoCloseable> T keep(T resource) {
        open.push(resource);
        return resource;
    }
}
