package io.garblekit.service;

import static io.garblekit.testing.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Job;
import io.garblekit.engine.Request;
import io.garblekit.testing.Loopback;
import io.garblekit.testing.Processes;
import io.garblekit.testing.Stores;
import io.garblekit.testing.Sums;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SIGKILL at seeded messages of both phases, on each side. {@code -Dcrash.rounds} and {@code -Dcrash.seed} give more and other points. */
@Tag("slow")
class CrashIT {
    private static final int ROUNDS = Integer.getInteger("crash.rounds", 2);
    private static final int SEED = Integer.getInteger("crash.seed", 1);

    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    private final List<Processes.Running> all = new ArrayList<>();
    private final Map<Integer, Processes.Running> live = new TreeMap<>();
    private Job job;
    private Loopback loopback;

    @ParameterizedTest
    @ValueSource(strings = {"lindell-riva", "dualex", "authenticated", "lego", "three-party"})
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void noRecordIsUsedTwiceNoOutputIsWrongAndWorkResumes(String protocol) throws IOException {
        job = Sums.job(protocol);
        loopback = Loopback.of(job.parties());
        Random points = new Random(SEED + protocol.hashCode());
        restartTheDead();
        for (int round = 0; round < ROUNDS; round++) {
            for (int victim = 0; victim < job.parties().size(); victim++) {
                for (Request.Kind phase : List.of(Request.Kind.PREPROCESS, Request.Kind.COMPUTE)) {
                    Processes.Running process = live.get(victim);
                    process.type(phase + " " + points.nextDouble());
                    soon().until(() -> process.out().contains(CrashingParty.FROZEN));
                    // A survivor knows what is spent. When all die, only the disks do.
                    boolean powerCut = (round + victim) % 2 == 1 && phase == Request.Kind.COMPUTE;
                    (powerCut ? live.values() : List.of(process)).forEach(Processes.Running::kill);
                    restartTheDead();
                }
            }
        }
        assertNothingWentWrong();
    }

    /** A small pool under load is in preprocessing for much of the time. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void fiftyKillsAtRandomTimesNeedNoOperator() throws IOException, InterruptedException {
        job = Sums.job(System.getProperty("crash.protocol", "dualex"));
        loopback = Loopback.of(job.parties());
        Random points = new Random(SEED);
        restartTheDead();
        for (int kill = 0; kill < 50; kill++) {
            Thread.sleep(points.nextInt(300));
            live.get(points.nextInt(live.size())).kill();
            restartTheDead();
        }
        assertNothingWentWrong();
    }

    private void assertNothingWentWrong() {
        live.values().forEach(Processes.Running::kill);

        assertThat(linesOf("answer ")).containsOnly("answer " + Sums.FIXED * Sums.lastRole(job));
        assertThat(linesOf("spent "))
                .hasSizeGreaterThanOrEqualTo(
                        job.parties().size() * linesOf("answer ").size())
                .doesNotHaveDuplicates();
        new Stores(folder).assertNobodyIsBanned(job);
    }

    private void restartTheDead() throws IOException {
        for (int role = 0; role < job.parties().size(); role++) {
            if (!live.containsKey(role) || !live.get(role).process().isAlive()) {
                live.put(role, start(role));
                all.add(live.get(role));
            }
        }
        // One answer may have been on its way.
        int answered = linesOf("answer ").size();
        soon().untilAsserted(() -> assertThat(linesOf("answer ").size())
                .as(() -> live.values().stream().map(Processes.Running::err).collect(Collectors.joining()))
                .isGreaterThan(answered + 3));
    }

    private Processes.Running start(int role) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                Processes.QUICK_START,
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                CrashingParty.class.getName(),
                job.protocol().name(),
                Integer.toString(role),
                folder.toString()));
        loopback.ports().forEach(port -> command.add(port.toString()));
        return processes.start(Map.of(), command);
    }

    /** Whole lines only. */
    private List<String> linesOf(String start) {
        return all.stream()
                .map(Processes.Running::out)
                .flatMap(text -> text.substring(0, text.lastIndexOf('\n') + 1).lines())
                .filter(line -> line.startsWith(start))
                .toList();
    }
}
