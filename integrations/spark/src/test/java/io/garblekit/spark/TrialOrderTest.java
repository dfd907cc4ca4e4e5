package io.garblekit.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.Report;
import io.garblekit.security.BannedException;
import io.garblekit.security.CheatingException;
import io.garblekit.security.GarblekitException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TrialOrderTest {
    private TrialOrder order;

    @BeforeEach
    void makeOrder(@TempDir Path folder) {
        order = new TrialOrder(folder.toString(), "alice", 2, 1024, List.of("key"), 0, List.of());
    }

    @Test
    void aResultKeepsItsFiguresAndTheOrderOfItsPhases() throws IOException {
        Map<String, Report.Phase> phases = new LinkedHashMap<>();
        phases.put("setup", new Report.Phase(Duration.ofNanos(1), 6, 12));
        phases.put("online", new Report.Phase(Duration.ofHours(3), 9, 1L << 60));
        TrialOrder.Result result = new TrialOrder.Result(
                Map.of("y", "0110"), new Report("shelat-shen", "portable", 1, phases), List.of(5L, 1L << 60));
        order.write("result", result);
        assertThat(order.result()).isEqualTo(result);
        assertThat(order.result().report().phases().keySet()).containsExactly("setup", "online");
    }

    static List<GarblekitException> failures() {
        return List.of(
                new InvalidInputException("a"),
                new PeerException("b"),
                new CheatingException("c"),
                new BannedException("d"),
                new StoreException("e"));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aFailureKeepsItsKindAndMessage(GarblekitException failure) throws IOException {
        order.write("failure", TrialFailure.of(failure));
        assertThatThrownBy(order::result)
                .isExactlyInstanceOf(failure.getClass())
                .hasMessage(failure.getMessage());
    }
}
