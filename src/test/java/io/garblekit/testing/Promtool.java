package io.garblekit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import org.junit.jupiter.api.Assumptions;

/** Prometheus's own check of metrics. */
public final class Promtool {
    private Promtool() {}

    /** Skips the rest of the test unless the command is on the path. */
    public static void assertAccepts(String metrics) {
        Outcome<Process> started = Outcome.of(() -> new ProcessBuilder("promtool", "check", "metrics")
                .redirectErrorStream(true)
                .start());
        Assumptions.assumeTrue(started.failure() == null, "needs promtool");
        Outcome.of(() -> {
                    try (OutputStream in = started.get().getOutputStream()) {
                        in.write(metrics.getBytes(UTF_8));
                    }
                    String findings = new String(started.get().getInputStream().readAllBytes(), UTF_8);
                    return assertThat(started.get().waitFor()).as(findings).isZero();
                })
                .get();
    }
}
