package io.garblekit.service.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.testing.Http;
import io.garblekit.testing.Outcome;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MonitorTest {
    @Test
    void aMeterThatWaitsDoesNotHoldUpTheHealthCheck() {
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Long> disk = new CompletableFuture<>();
        MeterBinder slow = registry -> Meters.gauge(registry, "slow", "A slow meter", Tags.empty(), () -> {
            asked.complete(null);
            return disk.join();
        });
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (Monitor monitor = Monitor.start(anyPort, () -> true, List.of(slow))) {
            int port = monitor.address().getPort();
            CompletableFuture<Outcome<String>> scrape =
                    Outcome.start(() -> Http.get(port, "/metrics").body());
            asked.join();
            assertThat(Http.get(port, "/healthz").statusCode()).isEqualTo(200);
            disk.complete(7L);
            assertThat(scrape.join().get()).contains("garblekit_slow 7.0");
        }
    }
}
