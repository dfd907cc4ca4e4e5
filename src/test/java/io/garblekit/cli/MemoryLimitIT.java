package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Loopback;
import io.garblekit.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job runs in the memory that its plan names, and is refused at the start in less. */
@Tag("slow")
class MemoryLimitIT {
    /** For the circuits' code and the connections. */
    private static final long SPARE = 32 << 20;

    @RegisterExtension
    final Processes processes = new Processes();

    @ParameterizedTest
    @CsvSource({
        "yao, compare:200000, 2, false",
        "lindell-riva, compare:512, 24, false",
        "dualex, compare:512, 24, false",
        "lego, compare:512, 24, false",
        "shelat-shen, compare:8000, 1, false",
        "three-party, compare:40000, 1, false",
        "three-party, compare:2000, 400, true",
        "authenticated, compare:100000, 1, false",
        "authenticated, compare:2000, 400, true"
    })
    void thePlansMemorySuffices(String protocol, String circuit, int executions, boolean precomputes)
            throws IOException {
        List<String> keys = List.of("protocol=" + protocol, "circuit=" + circuit, "precompute=" + precomputes);
        Job job = JobConfig.job(Settings.forParties(List.of()).withOverrides(keys));
        long planned = job.plan(executions).memoryBytes().stream()
                .mapToLong(Long::longValue)
                .sum();
        String command = "local --executions " + executions + " --input a=5 b=3 --set transport=plaintext --set "
                + String.join(" --set ", keys);
        assertThat(runIn(planned + SPARE, command).output()).endsWith("greater = 1");
        runIn(planned - 1, command).assertFailed(2, "MB of memory, and the JVM has");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lindell-riva", "dualex"})
    void anAdvisedBatchFits(String protocol) throws IOException {
        String command = "local --protocol " + protocol + " --circuit compare:512 --executions 96 --input a=5 b=3";
        Ran refused = runIn(200 << 20, command);
        refused.assertFailed(2, "give all parties --batch");

        String advice =
                refused.err().substring(refused.err().indexOf("--batch")).strip();
        assertThat(runIn(200 << 20, command + " " + advice).output()).endsWith("greater = 1");
    }

    @Test
    void theUsualBatchOfAFileIsComputedInPartsThatFit(@TempDir Path folder) throws IOException {
        Path rows = Files.writeString(folder.resolve("rows.csv"), "a,b\n" + "5,3\n3,5\n".repeat(50));
        assertThat(runIn(200 << 20, "local --circuit compare:512 --inputs " + rows)
                        .out())
                .isEqualToNormalizingNewlines("greater\n" + "1\n0\n".repeat(50));
    }

    @ParameterizedTest
    @CsvSource({"lindell-riva, 32", "dualex, 32", "lego, 4"})
    void aServerAnswersRunsThatEachFitThoughNotTogether(String protocol, int executions, @TempDir Path folder)
            throws IOException {
        Ran.inProcess("init " + folder + " --circuit aes128 --protocol " + protocol + " --port " + Loopback.quietPort())
                .output();
        String job = folder.resolve("job.toml") + " --party ";
        Processes.Running server = processes.launch(
                "-Xmx256m",
                "serve " + job + "alice --store " + folder.resolve("alice") + " --input key=" + Fixtures.KEY);
        List<Processes.Running> clients = new ArrayList<>();
        for (int client = 0; client < 4; client++) {
            clients.add(processes.launch(
                    "-Xmx400m", "run " + job + "bob --executions " + executions + " --input block=" + Fixtures.KEY));
        }
        clients.forEach(client ->
                assertThat(client.status()).as(client.err() + server.err()).isZero());
    }

    private Ran runIn(long bytes, String command) throws IOException {
        return Ran.of(processes.launch("-XX:MaxDirectMemorySize=" + bytes, command));
    }
}
