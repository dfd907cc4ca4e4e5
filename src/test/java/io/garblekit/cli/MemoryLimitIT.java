package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.testing.Processes;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job runs in the memory that its plan names, and is refused at the start in less. */
@Tag("slow")
class MemoryLimitIT {
    /** For the circuits' code and the connections. */
    private static final long SPARE = 32 << 20;

    @RegisterExtension
    final Processes processes = new Processes();

    @ParameterizedTest
    @CsvSource({
        "yao, compare:200000, 2",
        "lindell-riva, compare:512, 24",
        "dualex, compare:512, 24",
        "lego, compare:512, 24",
        "shelat-shen, compare:8000, 1",
        "three-party, compare:40000, 1"
    })
    void thePlansMemorySuffices(String protocol, String circuit, int executions) throws IOException {
        Job job = JobConfig.job(
                Settings.forParties(List.of()).withDefault("protocol", protocol).withDefault("circuit", circuit));
        long planned = job.plan(executions).memoryBytes().stream()
                .mapToLong(Long::longValue)
                .sum();
        String command = "local --protocol %s --circuit %s --executions %d --input a=5 b=3 --set transport=plaintext"
                .formatted(protocol, circuit, executions);
        assertThat(runIn(planned + SPARE, command).output()).endsWith("greater = 1");
        runIn(planned - 1, command).assertFailed(2, "MB of memory, and the JVM has");
    }

    private Ran runIn(long bytes, String command) throws IOException {
        return Ran.of(processes.launch("-XX:MaxDirectMemorySize=" + bytes, command));
    }
}
