package io.garblekit.protocol.lego;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.garblekit.Protocols;
import io.garblekit.protocol.Plan;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Jobs;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BucketsTest {
    private static final String SET = "beta=(\\d+) pg=2\\^-(\\d+) pa=2\\^-(\\d+) beta~=(\\d+) alpha~=(\\d+)";

    @Test
    void theoremTwoReproducesEveryRowOfTheTable() throws IOException {
        List<String[]> rows = Fixtures.sharedRows("parameters.tsv").stream()
                .filter(row -> row[0].equals("NST17") && row[1].equals("Table 5"))
                .toList();
        assertThat(rows).hasSize(8);
        for (String[] row : rows) {
            double[] size = numbers("q=(\\d+) n=(\\d+)", row[2]);
            long q = (long) size[0];
            long n = (long) size[1];
            Buckets printed = buckets(row[4]);
            Buckets.Risk risk = printed.risk(q, n);
            double[] note = numbers(
                    "bucket (\\S+), input authenticator (\\S+), input bucket (\\S+);.*: (\\d+); computed set gives (\\S+)",
                    row[8]);

            assertThat(new double[] {
                        log2(risk.sum()),
                        log2(risk.andBuckets()),
                        log2(risk.inputAuthenticators()),
                        log2(risk.inputBuckets()),
                        log2(buckets(row[5]).risk(q, n).sum())
                    })
                    .as(row[2])
                    .containsExactly(
                            new double[] {Double.parseDouble(row[6]), note[0], note[1], note[2], note[4]},
                            within(0.0051));
            int smaller = (int) note[3] - 1;
            assertThat(log2(new Buckets(
                                    smaller,
                                    printed.gateCheckBits(),
                                    printed.authenticatorCheckBits(),
                                    2 * smaller + 1,
                                    2 * smaller - 1)
                            .risk(q, n)
                            .sum()))
                    .isGreaterThan(-40);
            assertThat(Buckets.search(q, n, Math.scalb(1.0, -40)).gates())
                    .isEqualTo(buckets(row[5]).gates());
        }
    }

    @ParameterizedTest
    @CsvSource({"40, 1", "40, 128", "40, 1024", "40, 100000", "80, 1", "80, 1024"})
    void theBoundHoldsOverAllSlabsWithOddInputBuckets(int security, int executions) {
        Plan plan = Jobs.job(Protocols.lego().withSecurity(security), Fixtures.AES, Jobs.EVALUATOR)
                .plan(executions);
        assertThat(plan.risks().get("per-batch")).isBetween(-security - 1.0, (double) -security);
        assertThat(List.of(
                        plan.parameters().get("input-bucket"), plan.parameters().get("input-authenticators")))
                .allMatch(size -> size % 2 == 1);
        assertThat(plan.memoryBytes()).allMatch(bytes -> bytes < (executions <= 1024 ? 3.5e9 : 4e9));
    }

    private static Buckets buckets(String text) {
        int[] set =
                Arrays.stream(numbers(SET, text)).mapToInt(value -> (int) value).toArray();
        return new Buckets(set[0], set[1], set[2], set[3], set[4]);
    }

    private static double[] numbers(String pattern, String text) {
        var match = Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow();
        return IntStream.rangeClosed(1, match.groupCount())
                .mapToDouble(group -> Double.parseDouble(match.group(group)))
                .toArray();
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }
}
