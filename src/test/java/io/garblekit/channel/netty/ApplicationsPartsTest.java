package io.garblekit.channel.netty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.garblekit.channel.Channel;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.channel.tls.PeerIdentity;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Fixtures;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Networks on the application's certificates, TLS context and event loops. */
@SuppressWarnings("deprecation") // These groups of loops are the ones that Netty 4.1 has too.
class ApplicationsPartsTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final Authority BANKS = Authority.create("bank");
    private static final Authority SHOPS = Authority.create("shop");
    private static final Authority BANK = BANKS.issue("bank.example");
    private static final Authority SHOP = SHOPS.issue("spiffe://shop.example/orders");
    private static final PeerIdentity THE_BANK = PeerIdentity.named("Bank.Example", List.of(BANKS.root()));
    private static final PeerIdentity THE_SHOP =
            PeerIdentity.named("spiffe://shop.example/orders", List.of(SHOPS.root()));

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }

    @Test
    void keyStoresAndPemChainsFromTwoCompaniesConnect(@TempDir Path folder) throws Exception {
        SHOP.credentials().write(folder.resolve("key"), folder.resolve("chain"));
        NettyNetwork bank = start(bank().tls(Credentials.from(BANK.keyStore(), "service", Authority.PASSWORD))
                .accept("shop", THE_SHOP));
        assertConnects(
                bank,
                start(shop().tls(Credentials.read(folder.resolve("key"), folder.resolve("chain")))
                        .dial("bank", bank.address(), THE_BANK)));
    }

    @Test
    void aWrongAliasOrPasswordIsNamed() throws Exception {
        KeyStore store = BANK.keyStore();
        assertThatThrownBy(() -> Credentials.from(store, "other", Authority.PASSWORD))
                .hasMessageContaining("it has [service]");
        assertThatThrownBy(() -> Credentials.from(store, "service", "hunter2".toCharArray()))
                .hasMessageContaining("password")
                .hasMessageNotContaining("hunter2");
    }

    static Stream<Authority> impostors() {
        return Stream.of(
                BANKS.issue("www.bank.example"),
                BANKS.issue("*.example"),
                BANKS.issue("bank.example", "other.example", 1),
                BANKS.issue("a service", "bank.example", -1),
                BANKS.issue("www.bank.example").issue("bank.example"),
                Authority.create("bank").issue("bank.example"));
    }

    @ParameterizedTest
    @MethodSource("impostors")
    void anotherNameOrAuthorityIsRefused(Authority impostor) throws Exception {
        NettyNetwork bank = start(bank().tls(impostor.credentials()).accept("shop", THE_SHOP));
        assertRefused(shop().tls(SHOP.credentials()).dial("bank", bank.address(), THE_BANK));
        assertRefused(shop().tls(SHOP.contextTrusting(BANKS))
                .dial("bank", bank.address(), PeerIdentity.named("bank.example")));
    }

    @Test
    void onePeersAuthorityCannotVouchForAnother() {
        Authority couriers = Authority.create("courier");
        NettyNetwork bank = start(bank().tls(BANK.credentials())
                .accept("shop", THE_SHOP)
                .accept("courier", PeerIdentity.named("courier.example", List.of(couriers.root()))));
        for (String name : List.of("spiffe://shop.example/orders", "courier.example")) {
            assertRefused(shop().tls(couriers.issue(name).credentials()).dial("bank", bank.address(), THE_BANK));
        }
    }

    @Test
    void aCertificateWithTwoPeersNamesPassesForNeither() {
        List<X509Certificate> roots = List.of(SHOPS.root());
        NettyNetwork bank = start(bank().tls(BANK.credentials())
                .accept("shop", PeerIdentity.named("shop.example", roots))
                .accept("courier", PeerIdentity.named("courier.example", roots)));
        assertRefused(shop().tls(SHOPS.issue("shop.example courier.example").credentials())
                .dial("bank", bank.address(), THE_BANK));
    }

    @Test
    void aContextDecidesOnTrustAndTheIdentityOnWhoIsWho() throws Exception {
        NettyNetwork bank = start(bank().tls(BANK.contextTrusting(SHOPS))
                .accept("shop", PeerIdentity.named("spiffe://shop.example/orders")));
        assertRefused(shop().tls(SHOPS.issue("spiffe://shop.example/blog").contextTrusting(BANKS))
                .dial("bank", bank.address(), THE_BANK));
        assertRefused(shop().tls(BANKS.issue("spiffe://shop.example/orders").credentials())
                .dial("bank", bank.address(), THE_BANK));
        assertConnects(
                bank,
                start(shop().tls(SHOP.contextTrusting(BANKS))
                        .dial("bank", bank.address(), BANK.chain().get(0))));
    }

    @Test
    void aTicketFromAnEarlierSessionDoesNotGetAroundTheContext() throws Exception {
        NettyNetwork bank = start(bank().tls(BANK.contextTrusting(SHOPS)).accept("shop", THE_SHOP));
        SSLContext keepsTickets = SHOP.contextTrusting(BANKS);
        assertThat(greet(bank, keepsTickets).to()).isEqualTo("shop");
        Thread.sleep(1100);
        assertThat(greet(bank, keepsTickets).to()).isEmpty();
        assertThat(greet(bank, SHOP.contextTrusting(BANKS)).to()).isEqualTo("shop");
    }

    @Test
    void aContextIsNeverAskedOnTheEventLoop() throws Exception {
        Set<String> threads = ConcurrentHashMap.newKeySet();
        X509TrustManager noting = (X509TrustManager) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {X509TrustManager.class}, (proxy, method, arguments) -> {
                    threads.add(Thread.currentThread().getName());
                    return method.getName().equals("getAcceptedIssuers") ? new X509Certificate[0] : null;
                });
        NettyNetwork bank = start(bank().tls(BANK.contextWith(noting)).accept("shop", THE_SHOP));
        assertConnects(bank, start(shop().tls(SHOP.credentials()).dial("bank", bank.address(), THE_BANK)));
        assertThat(threads).containsOnly("garblekit-tls");
    }

    @Test
    void closingWipesWhatNobodyHasClaimed() {

        NettyNetwork bank = start(bank().plaintext().accept("shop"));
        NettyNetwork shop = start(shop().plaintext().dial("bank", bank.address()));
        Set<BufferPool> pools = new HashSet<>();
        try (Channel unclaimed = shop.connect("shop", "bank")) {
            unclaimed.send("hello", Buffer.allocate(1));
            Fixtures.soon().until(() -> {
                collectPools(bank, pools, new HashSet<>());
                return pools.stream().anyMatch(pool -> pool.buffersLent() > 0);
            });
            bank.close();
            unclaimed.abort("nobody came");
        }
        assertThat(pools).allMatch(pool -> pool.buffersLent() == 0);
    }

    /** No call of the API reaches a connection that nobody has claimed. */
    private static void collectPools(Object object, Set<BufferPool> pools, Set<Object> seen)
            throws IllegalAccessException {
        List<Object> parts = new ArrayList<>();
        if (object instanceof BufferPool pool) {
            pools.add(pool);
        } else if (object instanceof Map<?, ?> map) {
            parts.addAll(map.values());
        } else if (object instanceof Collection<?> items) {
            parts.addAll(items);
        } else if (object != null
                && object.getClass().getName().startsWith("io.garblekit.channel")
                && seen.add(object)) {
            for (Field field : object.getClass().getDeclaredFields()) {
                field.setAccessible(true);
                parts.add(field.get(object));
            }
        }
        for (Object part : parts) {
            collectPools(part, pools, seen);
        }
    }

    @Test
    void aContextThatOffersOlderTlsStillSpeaksOnlyTheNewest() throws Exception {
        NettyNetwork bank = start(bank().tls(BANK.contextTrusting(SHOPS)).accept("shop", THE_SHOP));
        try (SSLSocket socket = (SSLSocket) SHOP.contextTrusting(BANKS)
                .getSocketFactory()
                .createSocket(bank.address().getAddress(), bank.address().getPort())) {
            socket.setEnabledProtocols(new String[] {"TLSv1.2"});
            assertThatThrownBy(socket::startHandshake).hasMessageContaining("protocol_version");
        }
    }

    @Test
    void whatCouldNotAuthenticateIsRefusedAtTheStart() throws Exception {
        assertThatThrownBy(() -> PeerIdentity.named("*.example")).hasMessageContaining("without a wildcard");
        assertThatThrownBy(() -> new Credentials(
                        KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate(), BANK.chain()))
                .hasMessageContaining("does not belong");
        assertThatThrownBy(bank().tls(BANK.credentials()).accept("shop", PeerIdentity.named("shop.example"))::start)
                .hasMessageContaining("needs its authorities");
        assertThatThrownBy(bank().tls(BANK.contextTrusting(SHOPS)).accept("shop")::start)
                .hasMessageContaining("needs the certificate of shop");
        assertThatThrownBy(bank().tls(SSLContext.getInstance("TLS")).accept("shop", THE_SHOP)::start)
                .hasMessageContaining("must be initialised");
        assertThatThrownBy(bank().tls(BANK.credentials())
                        .accept("shop", THE_SHOP)
                        .accept("courier", SHOP.chain().get(0))::start)
                .hasMessageContaining("same certificate");
    }

    @Test
    void borrowedLoopsOutliveTheNetworkAndItsSocketsDoNot() throws Exception {
        EventLoopGroup loops = keep(new NioEventLoopGroup(3));
        NettyNetwork bank =
                start(bank().tls(BANK.credentials()).eventLoop(loops).accept("shop", THE_SHOP));
        NettyNetwork shop =
                start(shop().tls(SHOP.credentials()).eventLoop(loops).dial("bank", bank.address(), THE_BANK));
        Channel toBank = assertConnects(bank, shop);
        assertThatThrownBy(loops.submit(() -> shop.connect("shop", "bank"))::get)
                .hasMessageContaining("cannot run on the network's own event loop");

        bank.close();
        assertThatThrownBy(() -> toBank.receive("more", Buffer.allocate(1))).hasMessageContaining("was lost");
        assertThat(start(bank().plaintext().eventLoop(loops).listen(bank.address()))
                        .address())
                .isEqualTo(bank.address());
    }

    @Test
    void anotherTransportNeedsItsChannelClasses() {
        assumeTrue(Epoll.isAvailable());
        EventLoopGroup loops = keep(new EpollEventLoopGroup(1));
        assertThatThrownBy(() -> bank().eventLoop(loops)).hasMessageContaining("not NIO's");
        NettyNetwork bank = start(bank().plaintext()
                .eventLoop(loops, EpollSocketChannel.class, EpollServerSocketChannel.class)
                .accept("shop"));
        assertConnects(
                bank,
                start(shop().plaintext()
                        .eventLoop(loops, EpollSocketChannel.class, EpollServerSocketChannel.class)
                        .dial("bank", bank.address())));
    }

    private static Greeting greet(NettyNetwork bank, SSLContext context) throws IOException {
        try (Socket socket = context.getSocketFactory()
                .createSocket(bank.address().getAddress(), bank.address().getPort())) {
            socket.getOutputStream()
                    .write(ByteBufUtil.getBytes(new Greeting(Greeting.VERSION, "shop", "bank").toBytes()));
            return Greeting.read(Unpooled.wrappedBuffer(socket.getInputStream().readNBytes(Greeting.BYTES)));
        }
    }

    private static NettyNetwork.Builder bank() {
        return NettyNetwork.builder("bank").listen(ANY_PORT);
    }

    private static NettyNetwork.Builder shop() {
        return NettyNetwork.builder("shop");
    }

    private static Channel assertConnects(NettyNetwork bank, NettyNetwork shop) {
        Channel toBank = shop.connect("shop", "bank");
        toBank.send("hello", Buffer.copyOf(new byte[] {42}));
        assertThat(bank.connect("bank", "shop")
                        .receive("hello", Buffer.allocate(1))
                        .toArray())
                .containsExactly(42);
        return toBank;
    }

    private void assertRefused(NettyNetwork.Builder shop) {
        assertThatThrownBy(() -> start(shop).connect("shop", "bank"))
                .isInstanceOf(PeerException.class)
                .hasMessageStartingWith("cannot connect to bank");
    }

    private NettyNetwork start(NettyNetwork.Builder builder) {
        NettyNetwork network = builder.start();
        open.push(network);
        return network;
    }

    private EventLoopGroup keep(EventLoopGroup loops) {
        open.push(() -> loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync());
        return loops;
    }
}
