package io.garblekit.protocol.threeparty;

import static io.garblekit.protocol.threeparty.Attack.EVALUATOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.buckets.View;
import io.garblekit.protocol.threeparty.Attack.Mode;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Wiretap;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "{0}, against garbler {1}")
@CsvSource({"STREAMED, 0", "STREAMED, 1", "UNHASHED, 0", "NAOR, 0", "NAOR, 1", "PRECOMPUTED, 0", "PRECOMPUTED, 1"})
class CheatingEvaluatorTest {
    @Parameter(0)
    Mode mode;

    @Parameter(1)
    int victim;

    @Test
    void anHonestRunHidesEachCircuitsFreshOffset() {
        Attack attack = new Attack(mode);
        // Under this common string a Naor commitment adds the label as it is.
        attack.match.side(EVALUATOR).coins.force(Arrays.copyOf(new byte[] {1}, mode == Mode.NAOR ? 64 : 1));
        attack.assertAllCorrect();
        View view = attack.evaluatorsView();
        assertThat(attack.deltas.stream().map(HexFormat.of()::formatHex).distinct())
                .hasSize(2);
        assertThat(attack.deltas).noneMatch(view::hasTwoThatDifferBy);
        // The search does find an offset that is there.
        view.add(attack.deltas.get(0));
        assertThat(view.hasTwoThatDifferBy(attack.deltas.get(0))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 15, -16, -1})
    void aForgedOutputLabelIsCaught(int offset) {
        Attack attack = new Attack(mode);
        attack.tap(EVALUATOR, victim).flip(Steps.OUTPUT_LABELS, 0, offset);
        attack.run().get(victim).assertCaughtCheating("forged an output label");
    }

    @Test
    void swappedOutputLabelsAreCaught() {
        Attack attack = new Attack(mode);
        attack.tap(EVALUATOR, victim).edit(Steps.OUTPUT_LABELS, 0, labels -> {
            byte[] first = Arrays.copyOf(labels, Buffer.BLOCK);
            System.arraycopy(labels, Buffer.BLOCK, labels, 0, Buffer.BLOCK);
            System.arraycopy(first, 0, labels, Buffer.BLOCK, Buffer.BLOCK);
        });
        attack.run().get(victim).assertCaughtCheating("forged an output label");
    }

    @Test
    void anEarlierExecutionsLabelsAreCaught() {
        Attack attack = new Attack(mode);
        replayFirst(attack, Steps.OUTPUT_LABELS);
        attack.run().get(victim).assertCaughtCheating("forged an output label");
    }

    @Test
    void askingForASpentCircuitIsRefusedWithoutAnOpening() {
        Attack attack = new Attack(mode);
        replayFirst(attack, Steps.SHARES);
        attack.run().get(victim).assertCaughtCheating("spent");
        assertThat(attack.tap(victim, EVALUATOR).transcript())
                .filteredOn(message -> message.is(Steps.OPENINGS))
                .hasSize(1);
    }

    @Test
    void differentContextsStopBothGarblersBeforeAnyCircuitLeaves() {
        Attack attack = new Attack(mode);
        if (mode == Mode.NAOR) {
            attack.tap(EVALUATOR, victim).flip(Steps.COMMON_STRING, 0, 63);
        } else {
            attack.match.side(victim).domain = Domain.of("another nonce");
        }
        List<Outcome<List<Bits>>> outcomes = attack.run();
        for (int garbler : ThreeParty.GARBLERS) {
            outcomes.get(garbler).assertCaughtCheating("different contexts");
            assertThat(attack.tap(garbler, EVALUATOR).stepsSent()).isEmpty();
        }
    }

    @Test
    void withholdingOneGarblersLabelsStopsThatOneAlone() {
        Attack attack = new Attack(mode);
        attack.executions = 1;
        attack.tap(EVALUATOR, victim).fallSilentAt(Steps.OUTPUT_LABELS, 0);
        List<Outcome<List<Bits>>> outcomes = attack.run();
        assertThat(outcomes.get(victim).failure()).isInstanceOf(PeerException.class);
        attack.assertCorrect(outcomes, 1 - victim);
    }

    /** Otherwise it could choose the second share, and so its input, after seeing the circuit. */
    @Test
    void withholdingOneShareLeavesTheCircuitUnseen() {
        Attack attack = new Attack(mode);
        attack.match.timeout = Duration.ofSeconds(1);
        attack.tap(EVALUATOR, victim).fallSilentAt(Steps.SHARES, 0);
        assertThat(attack.run()).allMatch(outcome -> outcome.failure() instanceof PeerException);
        if (mode == Mode.PRECOMPUTED) {
            assertThat(attack.tap(victim, EVALUATOR).stepsSent()).doesNotContain(Steps.KEY_PART);
        } else {
            assertThat(attack.tap(1 - victim, EVALUATOR).stepsSent()).containsExactly(Steps.CONTEXT);
        }
    }

    private void replayFirst(Attack attack, Step step) {
        AtomicReference<Wiretap.Message> first = new AtomicReference<>();
        attack.tap(EVALUATOR, victim)
                .replace(step, 1, second -> List.of(first.get()))
                .replace(step, 0, message -> {
                    first.set(message);
                    return List.of(message);
                });
    }
}
