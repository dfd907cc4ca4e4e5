package io.garblekit.protocol.lindellriva;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.cutandchoose.ParameterSearch;
import io.garblekit.security.InvalidInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecurityTest {
    @ParameterizedTest
    @CsvSource({"40, BATCH", "40, EXECUTION", "80, BATCH"})
    void allChancesTogetherStayWithinTheBound(int bits, Bound bound) {
        for (Goal goal : Goal.values()) {
            Security security = new LindellRiva()
                    .withSecurity(bits)
                    .withBound(bound)
                    .withGoal(goal)
                    .security();
            for (int executions : new int[] {1, 2, 3, 7, 32, 100, 1024, 50_000, ParameterSearch.MAX_EXECUTIONS}) {
                assertThat(security.log2Risk(security.sizes(executions), bound)).isBetween(-bits - 2.0, (double) -bits);
            }
        }
    }

    @Test
    void thePapersSettingKeepsItsNumberOfCircuits() {
        Security security =
                new LindellRiva().withBound(Bound.EXECUTION).withBucket(4).security();
        assertThat(security.sizes(1024).main()).isEqualTo(new CutSizes(1024, 4, 5664));
        assertThat(security.log2Risk(security.sizes(1024), Bound.BATCH)).isCloseTo(-30, within(0.01));
    }

    @Test
    void weakerSettingsAreRefused() {
        assertThatThrownBy(() -> new LindellRiva().withSecurity(39)).isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> new LindellRiva().withBucket(0)).isInstanceOf(InvalidInputException.class);
    }
}
