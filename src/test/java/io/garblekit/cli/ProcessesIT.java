package io.garblekit.cli;

import static io.garblekit.testing.Fixtures.BLOCK;
import static io.garblekit.testing.Fixtures.CIPHERTEXT;
import static io.garblekit.testing.Fixtures.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.Job;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Processes;
import io.garblekit.testing.Wiretap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged runner, through its launcher, as separate processes over TLS on loopback. */
class ProcessesIT {
    private static final String ALICE = "--party alice --input key=" + KEY;
    private static final String BOB = "--party bob --input block=" + BLOCK;

    @TempDir
    Path folder;

    @RegisterExtension
    final Processes processes = new Processes();

    @Test
    void twoProcessesComputeAesOnTheNativePath() throws Exception {
        Fixtures.assumeNative();
        init("--circuit aes128");
        Callable<Ran> bob = run(BOB + " --json");
        Ran alice = run(ALICE + " --json").call();
        assertThat(bob.call().at("outputs.bob.ciphertext")).isEqualTo(CIPHERTEXT);
        assertThat(List.of(alice.at("backend"), bob.call().at("backend"))).allMatch(name -> name.startsWith("native-"));
        assertThat(alice.at("protocol")).isEqualTo("lindell-riva");
        assertThat(alice.out() + alice.err()).doesNotContain(CIPHERTEXT, KEY);
    }

    @Test
    void thePublicAesFileGivesTheSame() throws Exception {
        init("--circuit " + Fixtures.shared("circuits/bristol-fashion/aes_128.txt"));
        Callable<Ran> alice = run("--party alice --input in0=0x" + KEY);
        assertThat(run("--party bob --input in1=0x" + BLOCK).call().output()).isEqualTo("out0 = 0x" + CIPHERTEXT);
        assertThat(alice.call().output()).isEmpty();
    }

    @Test
    void aPartyThatCannotLoadTheLibraryWarnsOnceAndComputesWithANativeOne() throws Exception {
        Fixtures.assumeNative();
        init("");
        String broken = "-Dgarblekit.tmpdir=" + folder.resolve("absent");
        Callable<Ran> alice = launch(broken, "run " + folder.resolve("job.toml") + " --json " + ALICE);
        Ran bob = run(BOB + " --json").call();
        assertThat(bob.at("outputs.bob.ciphertext")).isEqualTo(CIPHERTEXT);
        assertThat(bob.at("backend")).startsWith("native-");
        assertThat(alice.call().at("backend")).isEqualTo("portable");
        assertThat(alice.call().err()).containsOnlyOnce("Using the portable kernels");

        assertThat(launch(broken, "doctor").call().output()).contains("portable", "cannot be loaded from");
        launch(broken, "doctor --set backend=native").call().assertFailed(2, "the native back end was asked for");
    }

    @ParameterizedTest
    @CsvSource({"carol bob alice, false", "alice carol bob, true"})
    void threeProcessesStartInAnyOrderAndMixBackEnds(String order, boolean precompute) throws Exception {
        Fixtures.assumeNative();
        init("--protocol three-party --circuit aes128-split --set outputs.ciphertext=public --set precompute="
                + precompute + " --set parties.bob.address=127.0.0.1:" + Fixtures.freePort());
        Map<String, String> arguments = Map.of(
                "alice", "--input key1=" + KEY,
                "bob", "--set backend=portable --input key2=" + "0".repeat(32),
                "carol", "--input block=" + BLOCK);
        Map<String, Callable<Ran>> running = new HashMap<>();
        for (String party : order.split(" ", -1)) {
            running.put(party, run("--json --executions 5 --party " + party + " " + arguments.get(party)));
            Thread.sleep(1000);
        }
        for (String party : arguments.keySet()) {
            Ran ran = running.get(party).call();
            assertThat(ran.at("outputs." + party + ".ciphertext")).isEqualTo(CIPHERTEXT);
            assertThat(ran.at("backend")).startsWith(party.equals("bob") ? "portable" : "native-");
        }
    }

    @Test
    void aPeerOnAnotherJobIsStatusThreeOnBothSides() throws Exception {
        init("");
        Callable<Ran> alice = run(ALICE + " --set bound=execution");
        run(BOB).call().assertFailed(3, "differ in bound");
        alice.call().assertFailed(3, "differ in bound");
    }

    @Test
    void anAbsentPeerIsStatusThree() throws Exception {
        init("--set timeout=1s");
        run(ALICE).call().assertFailed(3, "bob did not connect");
        run(BOB).call().assertFailed(3, "cannot reach alice");
    }

    @Test
    void aSilentPeerIsStatusThree() throws Exception {
        init("");
        try (Network network = networkOf("alice")) {
            Callable<Ran> bob = run(BOB + " --set timeout=5s");
            Channel silent = network.connect("alice", "bob");
            bob.call().assertFailed(3, "alice was silent for 5s");
            silent.close();
        }
    }

    @Test
    void aPeerThatIsKilledIsStatusThree() throws Exception {
        init("");
        Processes.Running alice =
                processes.launch("", "run " + folder.resolve("job.toml") + " --executions 200 " + ALICE);
        PartyOptions killing = PartyOptions.defaults().withProgress((stage, done, total) -> alice.kill());
        try (Network network = networkOf("bob");
                Party bob = job().join("bob", network, killing)) {
            assertThatThrownBy(() -> bob.preprocess(200))
                    .isInstanceOf(PeerException.class)
                    .hasMessageContaining("the connection to alice was lost");
        }
        assertThat(alice.status()).isNotZero();

        Callable<Ran> survivor = run(BOB);
        try (Network network = networkOf("alice")) {
            assertThat(job().join("alice", network).available()).isZero();
        }
        survivor.call().assertFailed(3, "the connection to alice was lost");
    }

    @Test
    void aCheaterIsStatusFour() throws Exception {
        init("");
        Callable<Ran> bob = run(BOB);
        try (Network network = new Wiretap().flip(BundleSteps.LABELS, 0, 0).on(networkOf("alice"));
                Party alice = job().join("alice", network)) {
            assertThatThrownBy(() -> alice.compute(Values.of("key", Fixtures.hex(KEY))))
                    .isInstanceOf(PeerException.class);
        }
        bob.call().assertFailed(4, "cheating detected: an input label");
    }

    private void init(String options) throws IOException {
        int port = Math.min(Fixtures.freePort(), 65534);
        Ran.inProcess("init " + folder + " --port " + port + " " + options).output();
    }

    private Job job() {
        return JobConfig.job(Settings.read(folder.resolve("job.toml")));
    }

    private Network networkOf(String party) {
        return new NetworkConfig(Settings.read(folder.resolve("job.toml"))).start(party, null);
    }

    private Callable<Ran> run(String arguments) throws IOException {
        return launch("", "run " + folder.resolve("job.toml") + " " + arguments);
    }

    /** Starts the process now; the result waits for it. */
    private Callable<Ran> launch(String javaOptions, String arguments) throws IOException {
        Processes.Running running = processes.launch(javaOptions, arguments);
        return () -> Ran.of(running);
    }
}
