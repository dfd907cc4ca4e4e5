package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.testing.Processes;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** That the figures come, and their results check. No speed is asserted. */
class BenchIT {
    @RegisterExtension
    final Processes processes = new Processes();

    @Test
    void partiesInProcessesOfTheirOwnComputeOverALink() throws IOException {
        String arguments = "bench yao three-party --circuit adder:8 --executions 2 --runs 1 --warm-up 0 --json"
                + " --processes --round-trip 2 --bandwidth 100 --set transport=tls";
        assertThat(Ran.of(processes.launch("", arguments))
                        .json()
                        .getAsJsonObject("results")
                        .keySet())
                .contains("yao, online keeps the link busy", "three-party, online");
    }

    @Test
    void aPartysFailureIsReported() throws IOException {
        Ran ran = Ran.of(processes.launch(
                "-XX:MaxDirectMemorySize=200m", "bench lindell-riva --runs 1 --warm-up 0 --processes"));
        assertThat(ran.status()).isEqualTo(3);
        assertThat(ran.err()).contains("this batch needs about", "has ended");
    }
}
