package io.garblekit;

import static io.garblekit.testing.DeclaredSteps.step;
import static io.garblekit.testing.Fixtures.copyFolder;
import static io.garblekit.testing.Fixtures.filesIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.channel.Step;
import io.garblekit.engine.handshake.Handshake;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.common.Serials;
import io.garblekit.security.BannedException;
import io.garblekit.security.CheatingException;
import io.garblekit.security.PeerException;
import io.garblekit.store.Lease;
import io.garblekit.store.Store;
import io.garblekit.store.StoreStatus;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Stores;
import io.garblekit.testing.Sums;
import io.garblekit.testing.Wiretap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Peers that cheat, or lie about their stores. */
class StoredCheatingTest {
    @TempDir
    Path root;

    private Stores stores;

    @BeforeEach
    void makeDepots() {
        stores = new Stores(root);
    }

    static List<String> protocols() {
        return Sums.STORING;
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void aReplayedRequestGetsNoLabelAndABanUntilItIsLifted(String protocol) {
        Job job = Sums.job(protocol);
        int last = Sums.lastRole(job);
        Step step = last == 2 ? step("mrz15/shares") : Serials.STEP;
        stores.succeed(job, party -> party.preprocess(3));
        Wiretap earlier = stores.match.tap(last, 0);
        stores.succeed(job, party -> Sums.add(job, party, 1));
        Wiretap.Message old = earlier.transcript().stream()
                .filter(message -> message.sent() && message.is(step))
                .findFirst()
                .orElseThrow();

        stores.match.tap(last, 0).replace(step, 0, fresh -> List.of(old));
        Wiretap alices = stores.match.tap(0, last);
        stores.meet(job, party -> Sums.add(job, party, 2)).get(0).assertCaughtCheating("is spent");
        assertThat(alices.stepsSent())
                .doesNotContain(BundleSteps.LABELS, step("nst17/input-keys"), step("mrz15/openings"));
        assertThat(filesIn(stores.folderOf("alice"), ".batch")).isEmpty();
        assertThatThrownBy(() -> joinAlone(job, "alice"))
                .isInstanceOf(BannedException.class)
                .hasMessageContaining("is spent");

        try (Store store = stores.open("alice")) {
            job.parties().subList(1, last + 1).forEach(store::lift);
        }
        assertThat(stores.succeed(job, party -> {})).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lindell-riva", "dualex"})
    void aBadCircuitThatEscapesTheCutLeavesNoTraceInTheStatus(String protocol) {
        Job job = Sums.job(protocol);
        int attempt = 0;
        do {
            stores = new Stores(root.resolve("attempt " + attempt++));
            stores.match.tap(0, 1).edit(BundleSteps.TABLES, 0, bytes -> Arrays.fill(bytes, (byte) 1));
        } while (prepare(job).get(1).failure() instanceof CheatingException);

        assertThat(stores.succeed(job, party -> List.of(1, 2).forEach(number -> Sums.add(job, party, number))))
                .isZero();
        assertThat(stores.statusOf("bob").peers()).containsExactly(new StoreStatus.Peer("alice", "", 0, 0));
    }

    @Test
    void aPeerThatRollsBackAndHidesItCannotTakeUsAlong() throws IOException {
        Job job = Sums.job("lindell-riva");
        stores.succeed(job, party -> party.preprocess(3));
        Path backup = copyFolder(stores.folderOf("bob"), root.resolve("backup"));
        stores.succeed(job, party -> Sums.add(job, party, 1));
        stores.forceBack("bob", backup);

        // Bob does not listen to Alice's position.
        stores.match.tap(0, 1).edit(step("resume/positions"), 0, bytes -> bytes[bytes.length - 1] = 0);
        assertThat(stores.meet(job, party -> Sums.add(job, party, 2)).get(0).failure())
                .isInstanceOf(PeerException.class)
                .hasMessageContaining("cannot agree");
        assertThat(job.preparedIn(stores.statusOf("alice"), "alice")).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, Lease.MAX_BATCHES + 1})
    void anImpossibleNumberOfBatchesIsRefused(int count) {
        stores.match
                .tap(1, 0)
                .edit(
                        step("resume/batches"),
                        0,
                        bytes -> ByteBuffer.wrap(bytes)
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .putInt(count));
        assertThat(stores.meet(Sums.job("dualex"), Party::available).get(0).failure())
                .hasMessageContaining("more batches than");
    }

    @ParameterizedTest
    @CsvSource({"purpose=CALLS, purpose=CALMS", "store=, store=X", "epoch=, epoch=/"})
    void anImpossibleStanceIsRefusedWithoutABan(String honest, String forged) {
        stores.match.tap(1, 0).rewrite(Handshake.STEP, honest, forged);
        Job job = Sums.job("dualex");
        assertThat(stores.meet(job, Party::available).get(0).failure())
                .hasMessageContaining("impossible purpose, store or epoch");
        stores.assertNobodyIsBanned(job);
    }

    @Test
    void ofThreePartiesOneCannotServeAlone() {
        stores.match.tap(1, 0).rewrite(Handshake.STEP, "purpose=CALLS", "purpose=SERVES");
        assertThat(stores.meet(Sums.job("three-party"), Party::available).get(0).failure())
                .hasMessageContaining("all but one must");
    }

    @Test
    void aPeerCannotBeWritingItsBatchForEver() {
        stores.match
                .tap(1, 0)
                .replace(
                        step("receipt"),
                        0,
                        stored -> Collections.nCopies(40_000, stored.with(new byte[Integer.BYTES])));
        assertThat(prepare(Sums.job("lindell-riva")).get(0).failure()).hasMessageContaining("never finished storing");
    }

    private List<Outcome<Party>> prepare(Job job) {
        return stores.meet(job, party -> {
            party.preprocess(2);
            return party;
        });
    }

    private void joinAlone(Job job, String party) {
        try (Store store = stores.open(party);
                Network network = new InMemoryNetwork()) {
            job.join(party, network, PartyOptions.defaults().withStore(store)).close();
        }
    }
}
