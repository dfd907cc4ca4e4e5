package io.garblekit.service;

import static io.garblekit.service.Served.SMALL;
import static io.garblekit.service.Served.addAll;
import static io.garblekit.service.Served.client;
import static io.garblekit.service.Served.pool;
import static io.garblekit.service.Served.serve;
import static io.garblekit.testing.DeclaredSteps.step;
import static io.garblekit.testing.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Protocols;
import io.garblekit.Values;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.engine.serving.ClientSession;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.common.Serials;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.store.Store;
import io.garblekit.store.StoreStatus;
import io.garblekit.testing.Both;
import io.garblekit.testing.Copies;
import io.garblekit.testing.Hosts;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Sums;
import io.garblekit.testing.Wiretap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerTest {
    private static final ServerLimits USUAL = ServerLimits.defaults();
    private static final Job JOB = Sums.job("lindell-riva");

    private Hosts hosts;

    @BeforeEach
    void makeHosts(@TempDir Path folder) {
        hosts = new Hosts(folder, List.of("alice", "bob", "carol", "dave"));
    }

    @AfterEach
    void stopHosts() {
        hosts.close();
    }

    @Test
    void severalClientsAreAnsweredAtOnceAndACheaterCostsTheOthersNothing() {
        List<Job> jobs = Stream.of("carol", "dave")
                .map(client -> Sums.job(Protocols.threeParty(), "alice", "bob", client))
                .toList();
        Server alice = serve(hosts, "alice", USUAL, jobs.get(0), jobs.get(1));
        serve(hosts, "bob", USUAL, jobs.get(0), jobs.get(1));
        List<Pool> pools = jobs.stream().map(job -> pool(hosts, job, SMALL)).toList();
        CompletableFuture<Void> daves = CompletableFuture.runAsync(() -> addAll(jobs.get(1), pools.get(1), 40));
        addAll(jobs.get(0), pools.get(0), 30);
        daves.join();
        soon().untilAsserted(() -> assertThat(alice.clients())
                .extracting(Server.ClientStatus::executions)
                .containsExactly(30L, 40L));

        hosts.stop("carol");
        hosts.taps.put("carol", () -> new Wiretap().edit(step("request"), 0, bytes -> bytes[0] = 7));
        assertThatThrownBy(client(hosts, jobs.get(0))::ping).isInstanceOf(PeerException.class);
        soon().untilAsserted(() ->
                assertThat(hosts.standing("alice", "carol").ban()).contains("bob and carol", "impossible request"));
        assertThat(hosts.standing("alice", "bob").ban()).isEmpty();
        assertThatThrownBy(() -> client(hosts, jobs.get(0))).hasMessageContaining("it has banned");
        addAll(jobs.get(1), pools.get(1), 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"yao", "shelat-shen", "lindell-riva", "dualex", "authenticated", "lego"})
    void aClientNeedsNoStoreAndTheServerHearsItsOwnOutputs(String protocol) {
        Job job = Job.builder()
                .protocol(Sums.job(protocol).protocol())
                .circuit(Circuits.adder(16))
                .parties("alice", "bob")
                .input("a", "alice")
                .input("b", "bob")
                .output("sum", "alice", "bob")
                .build();
        CompletableFuture<String> heard = new CompletableFuture<>();
        hosts.start(
                "alice",
                (network, options) -> Server.builder("alice", network, options)
                        .serve(job, Sums.fixed(0))
                        .listener((client, outputs) -> heard.complete(client + " " + outputs.number("sum")))
                        .start());
        Sums.add(job, hosts.start("bob", (network, unused) -> job.join("bob", network)), 5);
        assertThat(heard.join()).isEqualTo("bob 1005");
    }

    @Test
    void aClientsThirtyThirdConnectionWaitsForAPlace() {
        Job job = Sums.job("yao");
        Server server = serve(hosts, "alice", USUAL, job);
        Supplier<Party> connect = () -> hosts.start("bob", (network, unused) -> job.join("bob", network));
        List<Party> admitted = Stream.generate(connect).limit(32).toList();
        CompletableFuture<Outcome<Party>> waiting = Outcome.start(connect::get);
        admitted.forEach(party -> Sums.add(job, party, 1));
        assertThat(waiting).failsWithin(Duration.ofMillis(500));
        assertThat(server.clients().get(0).connections()).isEqualTo(32);

        admitted.get(0).close();
        Sums.add(job, waiting.join().get(), 2);
    }

    @Test
    void theBudgetHoldsAcrossConnectionsAndRestarts() {
        Server server = serve(hosts, "alice", USUAL.withBudget(3), JOB);
        Party first = client(hosts, JOB);
        first.preprocess(8);
        Sums.add(JOB, first, 1);
        assertThatThrownBy(() -> first.computeAll(Collections.nCopies(3, Sums.number(JOB, 1))))
                .hasMessageContaining("bob's budget of 3");
        assertThat(server.clients().get(0).refusals()).isOne();

        hosts.stop("alice");
        serve(hosts, "alice", USUAL.withBudget(3), JOB);
        Party second = client(hosts, JOB);
        Sums.add(JOB, second, 2);
        Sums.add(JOB, second, 3);
        assertThatThrownBy(() -> Sums.add(JOB, second, 4)).hasMessageContaining("budget");
        assertThatThrownBy(() -> client(hosts, JOB).preprocess(1)).hasMessageContaining("budget");
        assertThat(hosts.standing("alice", "bob")).isEqualTo(new StoreStatus.Peer("bob", "", 0, 3));
    }

    @Test
    void aRefusalWaitsForTheRefillsBatchSoThatNoHangUpIsCounted() {
        Server server = serve(hosts, "alice", USUAL.withBudget(1), JOB);
        Party owner = client(hosts, JOB);
        owner.preprocess(2);
        CompletableFuture<Void> pastTheCut = new CompletableFuture<>();
        hosts.taps.put(
                "bob",
                () -> new Wiretap().listen(message -> {
                    if (message.is(BundleSteps.CUT.opening())) {
                        pastTheCut.complete(null);
                        soon().during(Duration.ofMillis(300))
                                .until(() -> server.clients().get(0).refusals() == 1);
                    }
                }));
        Party refill = hosts.start(
                "bob",
                (network, unused) ->
                        new Party(new ClientSession(owner.connection()).openRefill(JOB.compiled(), network), JOB));
        CompletableFuture<Outcome<Object>> batch = Outcome.start(Executors.callable(() -> refill.preprocess(1)));
        pastTheCut.join();

        assertThatThrownBy(() -> owner.computeAll(Collections.nCopies(2, Sums.number(JOB, 1))))
                .hasMessageContaining("budget");
        batch.join();
        assertThat(hosts.standing("bob", "alice").hangUps()).isZero();
    }

    @Test
    void aClientCannotKeepItPreparingWhatItThrowsAway() {
        Job job = Sums.job("lindell-riva");
        Served.serve(hosts, "alice", ServerLimits.defaults().withPool(2).withTimeout(Duration.ofMillis(2)), job);
        Runnable prepareAndLeave = () -> {
            try (Party party = hosts.start("bob", (network, unused) -> job.join("bob", network))) {
                party.preprocess(2);
            }
        };
        assertThatThrownBy(() -> Collections.nCopies(20, prepareAndLeave).forEach(Runnable::run))
                .hasMessageContaining("too much prepared that it did not compute");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lindell-riva", "dualex", "authenticated", "lego"})
    void aClientThatIsCaughtLosesWhatItsOtherConnectionsHavePrepared(String protocol) {
        Job job = Sums.job(protocol);
        Server server = Served.serve(hosts, "alice", ServerLimits.defaults(), job);
        Party honest = hosts.start("bob", (network, unused) -> job.join("bob", network));
        honest.preprocess(1);
        hosts.taps.put("bob", () -> new Wiretap().edit(step("request"), 0, bytes -> bytes[0] = 9));
        Party cheating = hosts.start("bob", (network, unused) -> job.join("bob", network));

        assertThatThrownBy(cheating::ping).isInstanceOf(PeerException.class);
        soon().until(() -> server.clients().get(0).connections() == 0);
        assertThatThrownBy(() -> Sums.add(job, honest, 1)).hasMessageContaining("has banned");
    }

    @Test
    void thePoolAndTheRateAreLimited() {
        serve(hosts, "alice", USUAL.withPool(10).withRate(1).withTimeout(Duration.ofSeconds(4)), JOB);
        Party greedy = client(hosts, JOB);
        greedy.preprocess(6);
        assertThatThrownBy(() -> greedy.preprocess(5)).hasMessageContaining("at most 10 executions at a time");
        assertThatThrownBy(() -> client(hosts, JOB).computeAll(Collections.nCopies(6, Sums.number(JOB, 1))))
                .hasMessageContaining("at most 1 executions a second");
        assertThat(hosts.standing("alice", "bob").executions()).isZero();
    }

    @Test
    void closingLetsARunningRequestFinishAndStartsNoOther() {
        CompletableFuture<Void> running = new CompletableFuture<>();
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        hosts.taps.put(
                "alice",
                () -> new Wiretap().listen(message -> {
                    if (message.is(Serials.STEP)) {
                        running.complete(null);
                        goOn.join();
                    }
                }));
        Server server = serve(hosts, "alice", USUAL, JOB);
        Party bob = client(hosts, JOB);
        bob.preprocess(2);
        CompletableFuture<Outcome<Outputs>> answer = Outcome.start(() -> Sums.add(JOB, bob, 1));
        running.join();
        assertThat(server.isReady()).isTrue();

        CompletableFuture<Outcome<Object>> closing = Outcome.start(Executors.callable(server::close));
        soon().until(() -> !server.isReady());
        goOn.complete(null);
        answer.join().get();
        assertThatThrownBy(() -> Sums.add(JOB, bob, 2)).hasMessageContaining("shutting down");
        closing.join().get();
        assertThat(hosts.standing("alice", "bob").executions()).isOne();
    }

    @Test
    void aRefillCannotJoinLegosSetUpAndSoCannotBringASecondDelta() {
        Job job = Sums.job("lego");
        serve(hosts, "alice", USUAL, job);
        CompletableFuture<Void> stalled = new CompletableFuture<>();
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        AtomicReference<String> last = new AtomicReference<>("");
        hosts.taps.put(
                "bob",
                () -> new Wiretap().listen(message -> {
                    if (last.getAndSet((message.sent() ? "sent " : "") + message.step())
                            .equals(step("resume/outcome").description())) {
                        stalled.complete(null);
                        goOn.join();
                    }
                }));
        CompletableFuture<Outcome<Party>> owner = Outcome.start(() -> client(hosts, job));
        stalled.join();

        // A cheater's own store would not stop it, so this connection has a copy.
        hosts.taps.put("bob", () -> new Wiretap().rewrite(step("the handshake"), "purpose=CALLS", "purpose=REFILLS"));
        try (Store store = Copies.open(hosts.stores.folderOf("bob"), hosts.stores.folderOf("copy"))) {
            assertThatThrownBy(() -> hosts.start(
                            "bob", (network, options) -> job.join("bob", network, options.withStore(store))))
                    .hasMessageContaining("alice gave up: it failed");
        } finally {
            goOn.complete(null);
        }
        owner.join().get().preprocess(1);
        Sums.add(job, owner.join().get(), 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lindell-riva", "lego"})
    void aPartyAndItsRefillMayPrepareAtOnceAndOnlyTheFirstComputes(String protocol) {
        Job job = Sums.job(protocol);
        serve(hosts, "alice", USUAL, job);
        Party owner = client(hosts, job);
        Party refill = hosts.start(
                "bob",
                (network, unused) ->
                        new Party(new ClientSession(owner.connection()).openRefill(job.compiled(), network), job));
        for (int round = 0; round < 4; round++) {
            Both<Object, Object> both = Both.run(
                    Executors.callable(() -> owner.preprocess(1)), Executors.callable(() -> refill.preprocess(1)));
            both.first().get();
            both.second().get();
        }
        assertThatThrownBy(() -> Sums.add(job, refill, 1)).hasMessageContaining("only prepares");
        IntStream.range(0, 7).forEach(number -> Sums.add(job, owner, number));
        assertThat(owner.available()).isOne();
    }

    @Test
    void aRefillThatAsksToComputeIsRefusedAndWhatWasPreparedIsKept() {
        serve(hosts, "alice", USUAL, JOB);
        Party owner = client(hosts, JOB);
        owner.preprocess(2);
        byte compute = 2;
        hosts.taps.put("bob", () -> new Wiretap().edit(step("request"), 0, bytes -> bytes[0] = compute));
        Party refill = hosts.start(
                "bob",
                (network, unused) ->
                        new Party(new ClientSession(owner.connection()).openRefill(JOB.compiled(), network), JOB));

        assertThatThrownBy(() -> refill.preprocess(1)).hasMessageContaining("no preprocessing for this request");
        Party again = client(hosts, JOB);
        Sums.add(JOB, again, 1);
        assertThat(again.available()).isOne();
    }

    @Test
    void whatCannotBeServedIsRefusedAtTheStart() {
        try (Store store = hosts.stores.open("alice");
                Network network = new InMemoryNetwork()) {
            PartyOptions options = PartyOptions.defaults().withStore(store);
            assertThatThrownBy(() -> Server.builder("alice", network, PartyOptions.defaults()))
                    .hasMessageContaining("needs a store");
            assertThatThrownBy(() -> Server.builder("alice", network, options).start())
                    .hasMessageContaining("needs a job");
            assertThatThrownBy(() -> Server.builder("alice", network, options).serve(JOB, Values.none()))
                    .isInstanceOf(InvalidInputException.class);
            assertThatThrownBy(() -> Server.builder("alice", network, options)
                            .serve(JOB, Sums.fixed(0))
                            .serve(JOB, Sums.fixed(0)))
                    .hasMessageContaining("two jobs");
            assertThatThrownBy(() ->
                            Server.builder("carol", network, options).serve(Sums.job("three-party"), Sums.fixed(2)))
                    .hasMessageContaining("the garblers serve");
        }
    }
}
