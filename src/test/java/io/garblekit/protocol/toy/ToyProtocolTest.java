package io.garblekit.protocol.toy;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.protocol.Plan;
import io.garblekit.security.StoreException;
import io.garblekit.service.Pool;
import io.garblekit.service.PoolSizes;
import io.garblekit.service.Server;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import io.garblekit.store.StoreOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs, stores and servers must take a protocol that {@code Protocols} does not list. */
class ToyProtocolTest {
    private static final int TIMEOUT_SECONDS = 20;
    private static final long ALICES_ADDEND = 1_000;

    private final Job job = Job.builder()
            .protocol(new ToyProtocol())
            .circuit(Circuits.adder(32))
            .parties("alice", "bob")
            .input("a", "alice")
            .input("b", "bob")
            .output("sum", "alice", "bob")
            .build();
    private final StoreKey storeKey = StoreKey.random();

    @TempDir
    Path folder;

    @Test
    void bothPartiesLearnTheOutput() throws Exception {
        runBoth(
                name -> PartyOptions.defaults(),
                party -> assertThat(sumOf(party.compute(inputOf(party, 234)))).isEqualTo(1_234));
    }

    @Test
    void aCallMayExceedTheBatchLimit() throws Exception {
        runBoth(name -> PartyOptions.defaults(), party -> computeAndCheck(party, 10));
    }

    @Test
    void thePlanIncludesTheRoutingOfOutputs() {
        Plan plan = job.plan(10);

        assertThat(plan.phases()).containsOnlyKeys("offline", "online");
        // The engine widens Alice's 32 bits by a mask for her copy of the sum, so each pad has eight bytes.
        assertThat(plan.phases().get("offline")).isEqualTo(new Plan.Cost(1, List.of(80L, 0L)));
        // It also adds the round in which Bob returns that copy.
        assertThat(plan.phases().get("online")).isEqualTo(new Plan.Cost(2, List.of(80L, 40L)));
    }

    @Test
    void storedExecutionsSurviveARestartAndThenRunOut() throws Exception {
        runBothWithStores(party -> party.preprocess(6));

        runBothWithStores(party -> {
            assertThat(party.available()).isEqualTo(6);
            computeAndCheck(party, 6);
            assertThat(party.available()).isZero();
            assertThatThrownBy(() -> party.compute(inputOf(party, 0))).isInstanceOf(StoreException.class);
        });
    }

    @Test
    void aServerAnswersAPoolAcrossRefills() throws Exception {
        BlockingQueue<Long> serversSums = new LinkedBlockingQueue<>();
        try (InMemoryNetwork network = newNetwork();
                Store alices = openStore("alice");
                Store bobs = openStore("bob");
                Server server = Server.builder("alice", network, optionsWith(alices))
                        .serve(job, Values.of("a", ALICES_ADDEND))
                        .listener((client, outputs) -> serversSums.add(sumOf(outputs)))
                        .start();
                Pool pool = Pool.builder(job, "bob", network, optionsWith(bobs))
                        .sizes(new PoolSizes(2, 8, 4, 16))
                        .start()) {
            // The pool holds at most eight executions, so it must refill on the way.
            for (long b = 0; b < 20; b++) {
                Outputs outputs = pool.submit(Values.of("b", b)).get(TIMEOUT_SECONDS, SECONDS);

                assertThat(sumOf(outputs)).isEqualTo(ALICES_ADDEND + b);
                assertThat(serversSums.poll(TIMEOUT_SECONDS, SECONDS)).isEqualTo(ALICES_ADDEND + b);
            }
            assertThat(pool.status().failures()).isZero();
            assertThat(server.clients())
                    .extracting(Server.ClientStatus::failures)
                    .containsExactly(0L);
        }
    }

    private static void computeAndCheck(Party party, int executions) {
        List<Values> inputs =
                LongStream.range(0, executions).mapToObj(b -> inputOf(party, b)).toList();
        List<Long> sums =
                LongStream.range(0, executions).mapToObj(b -> ALICES_ADDEND + b).toList();

        assertThat(party.computeAll(inputs)).map(ToyProtocolTest::sumOf).isEqualTo(sums);
    }

    private static Values inputOf(Party party, long bobsAddend) {
        return party.name().equals("alice") ? Values.of("a", ALICES_ADDEND) : Values.of("b", bobsAddend);
    }

    private static long sumOf(Outputs outputs) {
        return outputs.number("sum").longValueExact();
    }

    private void runBothWithStores(Consumer<Party> calls) throws Exception {
        try (Store alices = openStore("alice");
                Store bobs = openStore("bob")) {
            runBoth(name -> optionsWith(name.equals("alice") ? alices : bobs), calls);
        }
    }

    private void runBoth(Function<String, PartyOptions> optionsOf, Consumer<Party> calls) throws Exception {
        try (InMemoryNetwork network = newNetwork()) {
            Consumer<String> play = name -> {
                try (Party party = job.join(name, network, optionsOf.apply(name))) {
                    calls.accept(party);
                }
            };
            CompletableFuture<Void> alice = CompletableFuture.runAsync(() -> play.accept("alice"));
            play.accept("bob");
            alice.get(TIMEOUT_SECONDS, SECONDS);
        }
    }

    private Store openStore(String party) {
        StoreOptions options = StoreOptions.defaults().withAnchors(folder.resolve("anchors"));
        return Store.openOrCreate(folder.resolve(party), storeKey, options);
    }

    private static PartyOptions optionsWith(Store store) {
        return PartyOptions.defaults().withStore(store);
    }

    private static InMemoryNetwork newNetwork() {
        return new InMemoryNetwork(Duration.ofSeconds(TIMEOUT_SECONDS));
    }
}
