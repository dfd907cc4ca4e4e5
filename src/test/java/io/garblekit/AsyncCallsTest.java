package io.garblekit;

import static io.garblekit.testing.Jobs.EVALUATOR;
import static io.garblekit.testing.Jobs.GARBLER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Stock;
import io.garblekit.security.CheatingException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.service.monitor.Meters;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Outcome;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AsyncCallsTest {
    private static final Job SUM = Jobs.job(Protocols.lindellRiva(), Circuits.adder(8), EVALUATOR);

    private final Network network = new InMemoryNetwork(Duration.ofHours(1));
    private final ExecutorService oneThread =
            Executors.newSingleThreadExecutor(work -> new Thread(work, "application"));
    private Party bank;
    private Party shop;

    @AfterEach
    void stop() {
        Stream.of(bank, shop).filter(Objects::nonNull).forEach(Party::close);
        oneThread.shutdownNow();
    }

    @Test
    void callsRunInTheOrderInWhichTheyWereMade() {
        join(SUM, PartyOptions.defaults());
        List<CompletableFuture<?>> others = new ArrayList<>(List.of(shop.preprocessAsync(20, Values.none())));
        List<CompletableFuture<Outputs>> sums = IntStream.range(0, 20)
                .mapToObj(i -> shop.computeAsync(Values.of("b", i)))
                .toList();
        others.add(bank.preprocessAsync(20, Values.none()));
        IntStream.range(0, 20).forEach(i -> others.add(bank.computeAsync(Values.of("a", 10L * i))));
        IntStream.range(0, 20)
                .forEach(i -> assertThat(sumOf(sums.get(i).join())).isEqualTo(11 * i));
        others.forEach(CompletableFuture::join);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lindell-riva", "dualex", "lego"})
    void oneBorrowedThreadSufficesForCallsAndTasks(String protocol) {
        Set<String> threads = ConcurrentHashMap.newKeySet();
        join(
                Jobs.job(
                        Map.of(
                                        "lindell-riva",
                                        Protocols.lindellRiva(),
                                        "dualex",
                                        Protocols.dualEx(),
                                        "lego",
                                        Protocols.lego())
                                .get(protocol),
                        Circuits.adder(8),
                        EVALUATOR),
                PartyOptions.defaults()
                        .withThreads(4)
                        .withExecutor(oneThread)
                        .withProgress((stage, done, total) ->
                                threads.add(Thread.currentThread().getName())));
        CompletableFuture<List<Outputs>> sums = shop.computeAllAsync(Collections.nCopies(40, Values.of("b", 2)));
        bank.computeAll(Collections.nCopies(40, Values.of("a", 3)));
        assertThat(sums.join()).hasSize(40).allMatch(outputs -> sumOf(outputs) == 5);
        assertThat(threads).contains("application");
        shop.close();
        assertThat(oneThread.isShutdown()).isFalse();
    }

    @Test
    void aWrongValueThrowsAtOnceAndCostsNothing() {
        join(SUM, PartyOptions.defaults());
        assertThatThrownBy(() -> shop.computeAsync(Values.of("b", 256)).join())
                .isInstanceOf(InvalidInputException.class);
        CompletableFuture<Outputs> sum = shop.computeAsync(Values.of("b", 1));
        assertThatThrownBy(() -> shop.compute(Values.of("b", 2))).hasMessageContaining("cannot overtake");
        bank.compute(Values.of("a", 1));
        assertThat(sumOf(sum.join())).isEqualTo(2);
    }

    @Test
    void aCallbackMayMakeTheNextCall() {
        join(SUM, PartyOptions.defaults().withExecutor(oneThread));
        CompletableFuture<Outputs> second =
                shop.computeAsync(Values.of("b", 1)).thenApply(first -> shop.compute(Values.of("b", sumOf(first))));
        bank.compute(Values.of("a", 1));
        bank.compute(Values.of("a", 5));
        assertThat(sumOf(second.join())).isEqualTo(7);
    }

    @Test
    void cancellingAWaitingCallNeverLetsALaterOneTakeItsPlace() {
        join(SUM, PartyOptions.defaults());
        List<CompletableFuture<Outputs>> calls = IntStream.range(0, 3)
                .mapToObj(i -> shop.computeAsync(Values.of("b", i)))
                .toList();
        calls.get(1).cancel(false);
        Outcome.of(() -> bank.compute(Values.of("a", 1)));
        assertThat(sumOf(calls.get(0).join())).isEqualTo(1);
        assertThatThrownBy(calls.get(2)::join).hasCauseInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> bank.compute(Values.of("a", 1))).hasMessageContaining("it has cancelled a call");
    }

    @Test
    void aTimeoutOnTheFutureEndsTheCallAndLeavesTheExecutorUninterrupted() throws Exception {
        join(SUM, PartyOptions.defaults().withExecutor(oneThread));
        assertThatThrownBy(shop.computeAsync(Values.of("b", 1)).orTimeout(200, TimeUnit.MILLISECONDS)::join)
                .hasCauseInstanceOf(TimeoutException.class);
        assertThat(oneThread
                        .submit(() -> Thread.currentThread().isInterrupted())
                        .get())
                .isFalse();
        assertThatThrownBy(() -> bank.compute(Values.of("a", 1))).isInstanceOf(PeerException.class);
    }

    @Test
    void anExecutorThatRefusesFailsTheCall() {
        join(SUM, PartyOptions.defaults().withExecutor(oneThread));
        oneThread.shutdown();
        assertThatThrownBy(shop.computeAsync(Values.of("b", 1))::join)
                .hasCauseInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void anExecutorThatCannotStartAThreadFailsTheFuture() {
        CompletableFuture<Party> joining = SUM.joinAsync(GARBLER, network, PartyOptions.defaults());
        shop = SUM.join(
                EVALUATOR, network, PartyOptions.defaults().withThreads(1).withExecutor(work -> {
                    throw new OutOfMemoryError("unable to create native thread");
                }));
        bank = joining.join();
        assertThat(shop.computeAsync(Values.of("b", 1))).isCompletedExceptionally();
    }

    @Test
    void cancellingAJoinFreesItsThread() throws Exception {
        CompletableFuture<Party> joining =
                SUM.joinAsync(EVALUATOR, network, PartyOptions.defaults().withExecutor(oneThread));
        Channel silent = network.connect(GARBLER, EVALUATOR);
        assertThatThrownBy(() -> silent.receive("something else", Buffer.allocate(0)))
                .isInstanceOf(CheatingException.class);
        joining.cancel(true);
        assertThat(oneThread.submit(() -> "free").get()).isEqualTo("free");
    }

    @Test
    void aStockCanBeAddedAsynchronously() {
        List<String> names = List.of(GARBLER, EVALUATOR);
        CompletableFuture<Partnership> opening =
                Partnership.openAsync(Protocols.lego(), names, GARBLER, network, PartyOptions.defaults());
        try (Partnership shops = Partnership.open(Protocols.lego(), names, EVALUATOR, network);
                Partnership banks = opening.join()) {
            Stock amount = new Stock(100, 16, 16);
            CompletableFuture.allOf(shops.addStockAsync(amount), banks.addStockAsync(amount))
                    .join();
            assertThat(shops.stock()).isEqualTo(banks.stock()).isNotEqualTo(Stock.NONE);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void anInterruptionEndsACallThatIsBusyAndStaysSet(int threads) {
        Thread caller = Thread.currentThread();
        join(SUM, PartyOptions.defaults().withThreads(threads).withProgress((stage, done, total) -> {
            if (done == 1) {
                caller.interrupt();
            }
        }));
        CompletableFuture<Void> peer = bank.preprocessAsync(500, Values.none());
        assertThatThrownBy(() -> shop.preprocess(500))
                .isInstanceOf(PeerException.class)
                .hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();
        assertThatThrownBy(peer::join).hasCauseInstanceOf(PeerException.class);
    }

    @Test
    void theApplicationsRegistryGetsTheTotals() {
        join(SUM, PartyOptions.defaults());
        MeterRegistry registry = new SimpleMeterRegistry();
        Meters.of(shop.partnership(), Tags.of("use", "sums")).bindTo(registry);
        CompletableFuture.allOf(shop.computeAsync(Values.of("b", 1)), bank.computeAsync(Values.of("a", 1)))
                .join();
        assertThat(registry.get("garblekit.party.executions")
                        .tag("use", "sums")
                        .functionCounter()
                        .count())
                .isEqualTo(1);
        assertThat((long) registry.get("garblekit.party.sent.bytes")
                        .tag("phase", "online")
                        .functionCounter()
                        .count())
                .isEqualTo(shop.report().phases().get("online").bytesSent());
    }

    private void join(Job job, PartyOptions shops) {
        CompletableFuture<Party> joining = job.joinAsync(EVALUATOR, network, shops);
        bank = job.join(GARBLER, network);
        shop = joining.join();
    }

    private static int sumOf(Outputs outputs) {
        return outputs.number(outputs.ports().get(0).name()).intValue();
    }
}
