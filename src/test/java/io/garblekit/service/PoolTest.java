package io.garblekit.service;

import static io.garblekit.service.Served.SMALL;
import static io.garblekit.service.Served.addAll;
import static io.garblekit.service.Served.pool;
import static io.garblekit.service.Served.serve;
import static io.garblekit.testing.DeclaredSteps.step;
import static io.garblekit.testing.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Values;
import io.garblekit.channel.Step;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.security.BannedException;
import io.garblekit.security.GarblekitException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.testing.DeclaredSteps.ById;
import io.garblekit.testing.Hosts;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Sums;
import io.garblekit.testing.Wiretap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoolTest {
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

    @ParameterizedTest
    @ValueSource(strings = {"lindell-riva", "dualex", "authenticated", "lego", "three-party", "shelat-shen", "yao"})
    void itAnswersMoreThanItHoldsAndComesBackAfterEachServersRestart(String protocol) {
        Job job = Sums.job(protocol);
        List<String> servers = job.parties().subList(0, Sums.lastRole(job));
        Pool pool = pool(hosts, job, SMALL);
        servers.forEach(server -> serve(hosts, server, USUAL, job));
        addAll(job, pool, 30);
        for (String server : servers) {
            long failures = pool.status().failures();
            hosts.stop(server);
            soon().until(() -> pool.status().failures() > failures);
            assertThat(pool.isReady()).isFalse();
            serve(hosts, server, USUAL, job);
            addAll(job, pool, 15);
        }
        hosts.close();
        job.parties()
                .forEach(party -> assertThat(hosts.stores.statusOf(party).peers())
                        .allMatch(peer -> peer.ban().isEmpty() && peer.hangUps() == 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lindell-riva", "dualex", "authenticated", "lego", "three-party", "shelat-shen", "yao"})
    void requestsThatAStoppingServerHasNotBegunAreAnsweredAfterItsRestart(String protocol) {
        Job job = Sums.job(protocol);
        List<String> servers = job.parties().subList(0, Sums.lastRole(job));
        Pool pool = pool(hosts, job, SMALL);
        servers.forEach(server -> serve(hosts, server, USUAL, job));
        AtomicBoolean asking = new AtomicBoolean(true);
        CompletableFuture<Outcome<Object>> load = Outcome.start(() -> {
            while (asking.get()) {
                addAll(job, pool, 3);
            }
            return pool;
        });
        for (int restart = 0; restart < 4; restart++) {
            long answered = pool.status().executions();
            soon().until(() -> load.isDone() || pool.status().executions() > answered + 6);
            String server = servers.get(restart % servers.size());
            hosts.stop(server);
            serve(hosts, server, USUAL, job);
        }
        asking.set(false);
        load.join().get();
    }

    @Test
    void aRequestIsNotRepeatedOnceTheServerHasSpokenWhateverItClaims() {
        hosts.taps.put("alice", () -> {
            AtomicBoolean hasSpoken = new AtomicBoolean();
            return new Wiretap().listen(message -> {
                if (message.sent() && message.is(BundleSteps.LABELS)) {
                    hasSpoken.set(true);
                } else if (!message.sent() && hasSpoken.get()) {
                    throw new PeerException("it is shutting down");
                }
            });
        });
        Server server = serve(hosts, "alice", USUAL, JOB);
        Pool pool = pool(hosts, JOB, SMALL);

        assertThatThrownBy(pool.submit(Sums.number(JOB, 1))::join).hasCauseInstanceOf(PeerException.class);
        soon().until(() -> server.clients().get(0).failures() > 0);
        assertThat(hosts.standing("alice", "bob").executions()).isOne();
    }

    @Test
    void aRefusedRequestIsNotRepeated() {
        Server server = serve(hosts, "alice", USUAL.withBudget(1), JOB);
        Pool pool = pool(hosts, JOB, SMALL);
        soon().until(() -> pool.status().prepared() == 12);
        addAll(JOB, pool, 1);

        assertThatThrownBy(pool.submit(Sums.number(JOB, 1))::join).hasMessageContaining("budget of 1");
        assertThat(server.clients().get(0).refusals()).isOne();
    }

    @Test
    void itIsNotReadyBeforeItsFirstBatch() {
        CompletableFuture<Void> mayPrepare = new CompletableFuture<>();
        hosts.taps.put("alice", () -> {
            Wiretap tap = new Wiretap();
            tap.afterReceiving(step("connection/call"), mayPrepare::join);
            return tap;
        });
        serve(hosts, "alice", USUAL, JOB);
        Pool pool = pool(hosts, JOB, SMALL);
        soon().until(() -> pool.status().connected());
        assertThat(pool.isReady()).isFalse();

        mayPrepare.complete(null);
        soon().until(pool::isReady);
    }

    @Test
    void itRefillsOnlyBelowTheLowMarkAndThenUpToTheHighOne() {
        serve(hosts, "alice", USUAL, JOB);
        Pool pool = pool(hosts, JOB, SMALL);
        soon().until(() -> pool.status().prepared() == 12);
        addAll(JOB, pool, 8);
        soon().during(Duration.ofMillis(700)).until(() -> pool.status().prepared() == 4);
        addAll(JOB, pool, 1);
        soon().during(Duration.ofMillis(700)).until(() -> pool.status().prepared() == 11);
    }

    @ParameterizedTest
    @CsvSource({"bundle/labels, an input label", "bundle/seeds, match its seed"})
    void afterCheatingItNeverConnectsAgainEvenAfterARestart(@ById Step step, String check) {
        hosts.taps.put("alice", () -> new Wiretap().flip(step, 0, 0));
        Server server = serve(hosts, "alice", USUAL, JOB);
        Pool pool = pool(hosts, JOB, SMALL);
        assertThatThrownBy(pool.submit(Sums.number(JOB, 1))::join).hasCauseInstanceOf(GarblekitException.class);
        soon().untilAsserted(() -> assertThat(pool.failure().orElse(null)).hasMessageContaining(check));
        assertThat(pool.submit(Sums.number(JOB, 1))).isCompletedExceptionally();

        hosts.stop("bob");
        hosts.taps.clear();
        Pool restarted = pool(hosts, JOB, SMALL);
        soon().untilAsserted(() -> assertThat(restarted.failure()).containsInstanceOf(BannedException.class));
        soon().until(() -> server.clients().get(0).connections() == 0);
    }

    @Test
    void aServerThatHangsUpAfterTheCutIsBannedAtAnExplicitLimit() {
        hosts.stores.options = hosts.stores.options.withHangUpLimit(3);
        AtomicInteger cutsSeen = new AtomicInteger();
        hosts.taps.put(
                "alice",
                () -> new Wiretap().listen(message -> {
                    if (message.is(BundleSteps.CUT.opening())) {
                        cutsSeen.incrementAndGet();
                        throw new PeerException("leaving");
                    }
                }));
        serve(hosts, "alice", USUAL, JOB);
        Pool pool = pool(hosts, JOB, SMALL);
        soon().untilAsserted(() -> assertThat(pool.failure()).containsInstanceOf(BannedException.class));
        assertThat(cutsSeen).hasValue(3);
    }

    @Test
    void aServerWithNewInputsDropsTheCircuitsThatHoldTheOldOnes() {
        Job job = Sums.job("three-party");
        serve(hosts, "alice", USUAL, job);
        serve(hosts, "bob", USUAL, job);
        Pool pool = pool(hosts, job, SMALL);
        addAll(job, pool, 1);
        hosts.stop("alice");
        hosts.start(
                "alice",
                (network, options) -> Server.builder("alice", network, options)
                        .serve(job, Values.of("a", 5))
                        .start());
        Outputs first = soon().ignoreExceptions()
                .until(() -> pool.submit(Sums.number(job, 0)).join(), any -> true);
        assertThat(first.number("sum")).isEqualTo(1005);
    }

    @Test
    void waitingIsBoundedAndWhatWasGivenUpCostsNothing() {
        Pool pool = pool(hosts, JOB, new PoolSizes(4, 12, 4, 2));
        assertThatThrownBy(() -> pool.submit(Values.none())).isInstanceOf(InvalidInputException.class);
        CompletableFuture<Outputs> givenUp = pool.submit(Sums.number(JOB, 1));
        CompletableFuture<Outputs> kept = pool.submit(Sums.number(JOB, 2));
        assertThatThrownBy(pool.submit(Sums.number(JOB, 3))::join).hasCauseInstanceOf(RejectedExecutionException.class);
        assertThat(pool.longestWait()).isPositive();
        givenUp.cancel(false);

        serve(hosts, "alice", USUAL, JOB);
        Sums.check(JOB, 2, kept.join());
        assertThat(hosts.standing("alice", "bob").executions()).isOne();
        assertThat(pool.longestWait()).isZero();
    }

    @Test
    void closingAnswersWhatIsWaitingAndLeavesNoThreadOrBuffer() {
        Wiretap tap = new Wiretap();
        JOB.parties().forEach(party -> hosts.taps.put(party, () -> tap));
        serve(hosts, "alice", USUAL, JOB);
        Pool pool = pool(hosts, JOB, SMALL);
        soon().until(() -> pool.status().prepared() == 12);
        List<CompletableFuture<Outputs>> results = Stream.generate(() -> pool.submit(Sums.number(JOB, 1)))
                .limit(12)
                .toList();
        pool.close();
        results.forEach(result -> Sums.check(JOB, 1, result.getNow(null)));
        assertThatThrownBy(pool.submit(Sums.number(JOB, 1))::join).hasMessageContaining("closed");

        hosts.close();
        assertThat(tap.buffersLent()).isZero();
        soon().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .noneMatch(name -> name.matches("garblekit-(pool|refill|accept|visit|store)")));
    }
}
