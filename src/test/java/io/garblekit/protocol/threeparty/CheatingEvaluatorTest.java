package io.garblekit.protocol.threeparty;

import static io.garblekit.protocol.threeparty.Match.EVALUATOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.buckets.View;
import io.garblekit.protocol.threeparty.Match.Mode;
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
        Match match = new Match(mode);
        // Under this common string a Naor commitment adds the label as it is.
        match.coins.get(EVALUATOR).force(Arrays.copyOf(new byte[] {1}, mode == Mode.NAOR ? 64 : 1));
        match.assertAllCorrect();
        View view = match.evaluatorsView();
        assertThat(match.deltas.stream().map(HexFormat.of()::formatHex).distinct())
                .hasSize(2);
        assertThat(match.deltas).noneMatch(view::hasTwoThatDifferBy);
        // The search does find an offset that is there.
        view.add(match.deltas.get(0));
        assertThat(view.hasTwoThatDifferBy(match.deltas.get(0))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 15, -16, -1})
    void aForgedOutputLabelIsCaught(int offset) {
        Match match = new Match(mode);
        match.tap(EVALUATOR, victim).flip(Steps.OUTPUT_LABELS, 0, offset);
        match.run().get(victim).assertCaughtCheating("forged an output label");
    }

    @Test
    void swappedOutputLabelsAreCaught() {
        Match match = new Match(mode);
        match.tap(EVALUATOR, victim).edit(Steps.OUTPUT_LABELS, 0, labels -> {
            byte[] first = Arrays.copyOf(labels, Buffer.BLOCK);
            System.arraycopy(labels, Buffer.BLOCK, labels, 0, Buffer.BLOCK);
            System.arraycopy(first, 0, labels, Buffer.BLOCK, Buffer.BLOCK);
        });
        match.run().get(victim).assertCaughtCheating("forged an output label");
    }

    @Test
    void anEarlierExecutionsLabelsAreCaught() {
        Match match = new Match(mode);
        replayFirst(match, Steps.OUTPUT_LABELS);
        match.run().get(victim).assertCaughtCheating("forged an output label");
    }

    @Test
    void askingForASpentCircuitIsRefusedWithoutAnOpening() {
        Match match = new Match(mode);
        replayFirst(match, Steps.SHARES);
        match.run().get(victim).assertCaughtCheating("spent");
        assertThat(match.tap(victim, EVALUATOR).transcript())
                .filteredOn(message -> message.is(Steps.OPENINGS))
                .hasSize(1);
    }

    @Test
    void differentContextsStopBothGarblersBeforeAnyCircuitLeaves() {
        Match match = new Match(mode);
        if (mode == Mode.NAOR) {
            match.tap(EVALUATOR, victim).flip(Steps.COMMON_STRING, 0, 63);
        } else {
            match.domains.set(victim, Domain.of("another nonce"));
        }
        List<Outcome<List<Bits>>> outcomes = match.run();
        for (int garbler : ThreeParty.GARBLERS) {
            outcomes.get(garbler).assertCaughtCheating("different contexts");
            assertThat(match.tap(garbler, EVALUATOR).stepsSent()).isEmpty();
        }
    }

    @Test
    void withholdingOneGarblersLabelsStopsThatOneAlone() {
        Match match = new Match(mode);
        match.executions = 1;
        match.tap(EVALUATOR, victim).fallSilentAt(Steps.OUTPUT_LABELS, 0);
        List<Outcome<List<Bits>>> outcomes = match.run();
        assertThat(outcomes.get(victim).failure()).isInstanceOf(PeerException.class);
        match.assertCorrect(outcomes, 1 - victim);
    }

    /** Otherwise it could choose the second share, and so its input, after seeing the circuit. */
    @Test
    void withholdingOneShareLeavesTheCircuitUnseen() {
        Match match = new Match(mode);
        match.trio.timeout = Duration.ofSeconds(1);
        match.tap(EVALUATOR, victim).fallSilentAt(Steps.SHARES, 0);
        assertThat(match.run()).allMatch(outcome -> outcome.failure() instanceof PeerException);
        if (mode == Mode.PRECOMPUTED) {
            assertThat(match.tap(victim, EVALUATOR).stepsSent()).doesNotContain(Steps.KEY_PART);
        } else {
            assertThat(match.tap(1 - victim, EVALUATOR).stepsSent()).containsExactly(Steps.CONTEXT);
        }
    }

    private void replayFirst(Match match, Step step) {
        AtomicReference<Wiretap.Message> first = new AtomicReference<>();
        match.tap(EVALUATOR, victim)
                .replace(step, 1, second -> List.of(first.get()))
                .replace(step, 0, message -> {
                    first.set(message);
                    return List.of(message);
                });
    }
}
