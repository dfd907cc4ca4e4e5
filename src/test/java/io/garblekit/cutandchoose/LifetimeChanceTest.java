package io.garblekit.cutandchoose;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cheater who is banned at its first catch gains little from any number of batches. */
class LifetimeChanceTest {
    @ParameterizedTest
    @EnumSource(Goal.class)
    void allBatchesTogetherAreHardlyBetterThanOne(Goal goal) {
        for (int security : new int[] {40, 80}) {
            for (int executions = 1; executions <= ParameterSearch.MAX_EXECUTIONS; executions *= 4) {
                CutSizes sizes =
                        new ParameterSearch(BucketFailure.ALL_BAD, security, Bound.BATCH, executions).best(goal);
                double ratio = Math.scalb(bestLifetimeChance(sizes), security);
                assertThat(ratio).isBetween(0.4, 1.2);
            }
        }
    }

    /** With t bad circuits it wins, is caught, or escapes and tries again. So V = win + (escape - win) V. */
    private static double bestLifetimeChance(CutSizes sizes) {
        double best = 0;
        double escape = 1;
        for (int bad = 1; bad <= sizes.evaluated() && escape > 1e-40; bad++) {
            escape *= (double) (sizes.evaluated() - bad + 1) / (sizes.circuits() - bad + 1);
            double win = escape * sizes.executions();
            for (int place = 0; place < sizes.bucket(); place++) {
                win *= (double) Math.max(0, bad - place) / (sizes.evaluated() - place);
            }
            best = Math.max(best, win / (1 - escape + win));
        }
        return best;
    }
}
