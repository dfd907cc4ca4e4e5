package io.garblekit.cutandchoose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.garblekit.testing.Fixtures;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParameterSearchTest {
    @ParameterizedTest
    @CsvSource({
        "40, 8, 10, 136, 151",
        "40, 32, 7, 361, 455",
        "40, 128, 6, 995, 1292",
        "40, 1024, 4, 5664, 14080",
        "40, 1024, 5, 5593, 7063",
        "40, 4096, 3, 25099, 300081",
        "80, 1024, 9, 10795, 12663"
    })
    void findsTheLeastCircuitsForBothBounds(int security, int executions, int bucket, int perExecution, int perBatch) {
        assertThat(circuits(BucketFailure.ALL_BAD, security, Bound.EXECUTION, executions, bucket))
                .isEqualTo(perExecution);
        assertThat(circuits(BucketFailure.ALL_BAD, security, Bound.BATCH, executions, bucket))
                .isEqualTo(perBatch);
    }

    @Test
    void reproducesEveryRecomputedRowOfThePaper() throws IOException {
        List<String[]> rows = Fixtures.sharedRows("parameters.tsv").stream()
                .filter(row -> row[0].equals("LR15"))
                .toList();
        assertThat(rows).hasSizeGreaterThanOrEqualTo(36);
        rows.forEach(ParameterSearchTest::checkRow);
    }

    private static void checkRow(String[] row) {
        int[] setting = numbers("s=(\\d+) N=(\\d+) B'?=(\\d+)", row[2]).orElseThrow();
        int security = setting[0];
        int executions = setting[1];
        int bucket = setting[2];
        BucketFailure failure = row[3].contains("Lemma 2.3")
                ? BucketFailure.HALF_BAD_BY_LEMMA
                : row[3].contains("exact tail") ? BucketFailure.HALF_BAD : BucketFailure.ALL_BAD;
        assertThat(circuits(failure, security, Bound.EXECUTION, executions, bucket))
                .as(row[2])
                .isEqualTo(Integer.parseInt(row[5]));
        if (!row[6].equals("-")) {
            assertThat(failure.log2Chance(new CutSizes(executions, bucket, Integer.parseInt(row[4])), Bound.EXECUTION))
                    .isCloseTo(Double.parseDouble(row[6]), within(0.0051));
        }

        Optional<int[]> together = numbers("together.* needs (\\d+)", row[8]);
        Optional<int[]> fewest = numbers("M=(\\d+) at B=(\\d+)", row[8]);
        if (together.isPresent()) {
            assertThat(circuits(failure, security, Bound.BATCH, executions, bucket))
                    .isEqualTo(together.get()[0]);
        } else if (fewest.isPresent()) {
            assertThat(new ParameterSearch(failure, security, Bound.EXECUTION, executions).best(Goal.FEWEST_CIRCUITS))
                    .isEqualTo(new CutSizes(executions, fewest.get()[1], fewest.get()[0]));
        } else {
            int[] odd = numbers("B'=(\\d+) needs only (\\d+)", row[8]).orElseThrow();
            assertThat(circuits(failure, security, Bound.EXECUTION, executions, odd[0]))
                    .isEqualTo(odd[1]);
        }
    }

    @Test
    void theGoalTradesCircuitsForBucketSize() {
        ParameterSearch search = new ParameterSearch(BucketFailure.ALL_BAD, 40, Bound.EXECUTION, 1024);
        assertThat(search.best(Goal.FEWEST_CIRCUITS)).isEqualTo(new CutSizes(1024, 5, 5593));
        assertThat(search.best(Goal.SMALLEST_BUCKET)).isEqualTo(new CutSizes(1024, 4, 5664));
    }

    /** C(44, 19) is just above 2^40, and the majority's 123 is the known figure of one-shot cut-and-choose. */
    @Test
    void oneExecutionGivesTheClassicNumbers() {
        assertThat(new ParameterSearch(BucketFailure.ALL_BAD, 40, Bound.BATCH, 1).best(Goal.FEWEST_CIRCUITS))
                .isEqualTo(new CutSizes(1, 19, 44));
        assertThat(new ParameterSearch(BucketFailure.HALF_BAD, 40, Bound.BATCH, 1)
                        .best(Goal.FEWEST_CIRCUITS)
                        .circuits())
                .isEqualTo(123);
    }

    /** One bad circuit of 3 escapes two times in three, and is then the given bucket half of the time. */
    @Test
    void otherAttacksCountOnlyIfTheBadCircuitsEscape() {
        double chance = Math.pow(2, BucketFailure.ALL_BAD.log2Chance(new CutSizes(2, 1, 3), Bound.EXECUTION, 0.1));
        assertThat(chance).isCloseTo(2.0 / 3 * (0.5 + 0.1), within(1e-9));
    }

    @Test
    void whatCannotBeReachedIsRefused() {
        assertThatThrownBy(() -> circuits(BucketFailure.ALL_BAD, 40, Bound.BATCH, 8, 1))
                .hasMessageContaining("buckets of 1");
        assertThatThrownBy(() -> circuits(BucketFailure.ALL_BAD, 40, Bound.BATCH, 1 << 21, 4))
                .hasMessageContaining("one batch holds");
    }

    private static int circuits(BucketFailure failure, int security, Bound bound, int executions, int bucket) {
        return new ParameterSearch(failure, security, bound, executions)
                .withBucket(bucket)
                .circuits();
    }

    private static Optional<int[]> numbers(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .map(match -> IntStream.rangeClosed(1, match.groupCount())
                        .map(i -> Integer.parseInt(match.group(i)))
                        .toArray());
    }
}
