package io.garblekit.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PaperFiguresTest {
    @Test
    void thePapersFiguresHaveARowForEachSettingThatIsAskedFor() {
        PaperFigures figures = new PaperFigures(
                new Testbed(Link.LOOPBACK, null),
                Settings.forParties(List.of()).withDefault("transport", "plaintext"),
                32,
                note -> {});
        assertThat(figures.rows("rr16-figure-5"))
                .hasSize(14)
                .first()
                .satisfies(row -> assertThat(valuesOf(row).values()).hasSize(2).allMatch(value -> value > 0));
        assertThat(figures.rows("rr16-figure-6")).hasSize(8);
        assertThat(valuesOf(figures.rows("rr16-figure-7").get(2)).keySet()).contains("AES, N=32, kb=20, online");
        assertThat(valuesOf(figures.rows("rr16-figure-8").get(1)).keySet()).contains("WAN, ks=40, B=2, bandwidth");
    }

    private static Map<String, Double> valuesOf(Benchmark row) {
        Map<String, Double> values = new HashMap<>();
        row.runOnce().forEach((figure, value) -> values.put(figure.name(), value));
        return values;
    }
}
