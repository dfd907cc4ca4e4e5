package io.garblekit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChartTest {
    @Test
    void thePagesRatiosAndPictureFollowFromItsFigures() throws IOException {
        List<Chart.Row> rows = Chart.rowsOf(Files.readString(Chart.PAGE));
        assertThat(rows).isNotEmpty().allSatisfy(row -> assertThat(row.stated()).isCloseTo(row.speed(), within(0.006)));
        assertThat(Chart.PICTURE).content(UTF_8).isEqualToIgnoringNewLines(Chart.draw(rows));
    }
}
