package io.garblekit.protocol.shelatshen;

import static io.garblekit.protocol.shelatshen.Attack.HARMLESS_Y;
import static io.garblekit.protocol.shelatshen.Attack.TRIGGERING_Y;
import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.shelatshen.CrookedGarbling.Fault;
import io.garblekit.testing.Both;
import io.garblekit.testing.DeclaredSteps.ById;
import io.garblekit.testing.Wiretap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "saving bandwidth: {0}")
@ValueSource(booleans = {false, true})
class CheatingGarblerTest {
    @Parameter
    boolean saves;

    @ParameterizedTest
    @CsvSource({
        "OTHER_FUNCTION, tables do not follow",
        "GARBAGE, tables do not follow",
        "WRONG_LABELS, tables do not follow",
        "OTHER_INPUT, permutation bits is false",
        "SWAPPED_TRANSFER, commitments do not follow"
    })
    void aBadCheckedCircuitIsCaughtBeforeTheCutIsKnown(Fault fault, String check) {
        Attack caught = assertCaught(attack -> attack.corrupt(List.of(attack.checked()), fault), check);
        assertThat(caught.evaluator.tap.stepsSent()).doesNotContain(Steps.EVALUATED);
    }

    @ParameterizedTest
    @CsvSource({
        "ss13/input-commitments, 0, commitments do not follow",
        "ss13/input-commitments, 16, commitments do not follow",
        "ss13/input-commitments, 48, does not open Ω",
        "ss13/permutation-hash, 3, permutation bits is false",
        "ss13/decoding, 0, decoding does not follow",
        "ss13/decoding, -1, decoding does not follow"
    })
    void everyFieldOfACheckedCircuitIsChecked(@ById Step step, int offset, String check) {
        Attack caught = assertCaught(attack -> attack.garbler.tap.flip(step, attack.checked(), offset), check);
        assertThat(caught.evaluator.tap.stepsSent()).doesNotContain(Steps.EVALUATED);
    }

    @ParameterizedTest
    @CsvSource({
        "ss13/input-commitments, 16, does not open Θ",
        "ss13/input-commitments, 48, does not open Ω",
        "ss13/input-commitments, 80, committed to in Γ",
        "ss13/garblers-input, 0, committed to in Γ",
        "ss13/garblers-input, 20, committed to in Γ",
        "ss13/garblers-input, -1, does not open Θ",
        "ss13/permutation-hash, 3, differs between circuits",
        "ss13/decoding, 0, does not open Φ"
    })
    void everyOpeningOfAnEvaluatedCircuitIsChecked(@ById Step step, int offset, String check) {
        assertCaught(attack -> attack.garbler.tap.flip(step, attack.evaluated(), offset), check);
    }

    @Test
    void aValidLabelThatIsNotTheOneInGammaIsCaught() {
        assertCaught(attack -> attack.corrupt(List.of(attack.evaluated()), Fault.OTHER_OPENING), "committed to in Γ");
    }

    @Test
    void anotherInputUnderTheTruePermutationHashIsCaught() {
        Attack honest = new Attack(saves);
        Attack.assertCorrect(honest.run(TRIGGERING_Y), TRIGGERING_Y);
        byte[] trueHash = honest.garbler.sent(Steps.PERMUTATION_HASH).get(honest.evaluated());
        Attack caught = assertCaught(
                attack -> attack.corrupt(List.of(attack.evaluated()), Fault.OTHER_INPUT)
                        .garbler
                        .tap
                        .replace(
                                Steps.PERMUTATION_HASH, attack.evaluated(), message -> List.of(message.with(trueHash))),
                "differs between circuits");
        // Both runs tossed the same H.
        assertThat(caught.garbler.sent(Steps.PERMUTATION_HASH).get(0))
                .isEqualTo(honest.garbler.sent(Steps.PERMUTATION_HASH).get(0));
    }

    @Test
    void aFalseCoinOpeningIsCaught() {
        assertCaught(
                attack -> attack.garbler.tap.flip(step("coins/leaders-share").opening(), 0, -1), "the first coins");
    }

    @Test
    void theInputIsFixedBeforeTheEvaluatorsCoinsLeave() {
        Attack attack = new Attack(saves);
        Attack.assertCorrect(attack.run(TRIGGERING_Y), TRIGGERING_Y);
        List<Step> steps = attack.evaluator.tap.transcript().stream()
                .map(Wiretap.Message::step)
                .toList();
        assertThat(steps.lastIndexOf(Steps.INPUT_COMMITMENTS)).isLessThan(steps.indexOf(step("coins/followers-share")));
        assertThat(steps.lastIndexOf(Steps.DECODING)).isLessThan(steps.indexOf(Steps.EVALUATED));
    }

    @ParameterizedTest
    @CsvSource({
        "OTHER_FUNCTION, 0",
        "OTHER_FUNCTION, 23",
        "GARBAGE, 12",
        "WRONG_LABELS, 0",
        "WRONG_LABELS, 23",
        "OTHER_INPUT, 12"
    })
    void theLargestBadMinorityIsOutvotedWithoutATrace(Fault fault, int first) {
        for (int y : List.of(TRIGGERING_Y, HARMLESS_Y)) {
            Attack honest = new Attack(saves);
            Attack.assertCorrect(honest.run(y), y);
            Attack attack = new Attack(saves);
            attack.corrupt(attack.cut.evaluated().subList(first, first + 22), fault);
            Attack.assertCorrect(attack.run(y), y);

            assertThat(attack.evaluator.messages()).isEqualTo(honest.evaluator.messages());
            assertThat(attack.evaluator.work).isEqualTo(honest.evaluator.work);
            boolean changesBits = fault == Fault.GARBAGE || (fault != Fault.WRONG_LABELS && y == TRIGGERING_Y);
            assertThat(Set.copyOf(attack.evaluator.garbling.votes).size() > 1).isEqualTo(changesBits);
            assertThat(attack.evaluator.garbling.labels.toArray())
                    .isNotEqualTo(honest.evaluator.garbling.labels.toArray());
        }
    }

    /** This takes the luck that the bound rules out. */
    @Test
    void withoutAStrictMajorityThereIsNoOutput() {
        assertCaught(
                attack -> attack.corrupt(attack.cut.evaluated().subList(0, 23), Fault.GARBAGE),
                "no output has a majority");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7 * 16, -1})
    void differentNoncesAreCaughtBeforeTheEvaluatorOpens(int offset) {
        Attack caught = assertCaught(attack -> attack.garbler.tap.flip(Steps.NONCES, 0, offset), "different nonces");
        assertThat(caught.evaluator.tap.stepsSent())
                .contains(Steps.NONCE.commitment())
                .doesNotContain(Steps.NONCE.opening());
    }

    @Test
    void aFalseTokenIsCaughtBeforeTheEvaluatorOpens() {
        Attack caught = assertCaught(attack -> attack.garbler.tap.flip(Steps.TOKENS, 44, 0), "does not open Φ");
        assertThat(caught.evaluator.tap.stepsSent()).doesNotContain(Steps.NONCE.opening());
    }

    @ParameterizedTest
    @ValueSource(strings = {"ss13/nonces", "ss13/tokens"})
    void hangingUpOnSeeingItsOutputLeavesTheEvaluatorItsOwn(@ById Step step) {
        Attack attack = new Attack(saves);
        attack.garbler.tap.replace(step, 0, message -> {
            throw new IllegalStateException("the garbler dislikes its output");
        });
        Both<Bits, Bits> run = attack.run(HARMLESS_Y);
        assertThat(run.first().failure()).hasMessageContaining("dislikes");
        assertThat(run.second().get())
                .isEqualTo(Attack.bits(Attack.X & HARMLESS_Y).slice(Attack.BITS / 2, Attack.BITS / 2));
    }

    @Test
    void aSpoiltTransferFailsAsOftenForEitherValueOfTheBit() {
        for (int y : List.of(TRIGGERING_Y, HARMLESS_Y)) {
            int aborts = 0;
            for (int seed = 2; seed < 18; seed++) {
                Attack attack = new Attack(saves, seed);
                attack.garbler.tap.flip(Steps.EVALUATORS_INPUT, 5, attack.layout.evaluatorsInputBytes() / 2);
                Both<Bits, Bits> run = attack.run(y);
                if (run.second().failure() == null) {
                    Attack.assertCorrect(run, y);
                } else {
                    run.second().assertCaughtCheating("does not open Ω");
                    aborts++;
                }
            }
            assertThat(aborts).isBetween(4, 12);
        }
    }

    /** The same point of failure for both inputs. */
    private Attack assertCaught(Consumer<Attack> script, String check) {
        List<Attack> duels = new ArrayList<>();
        for (int y : List.of(TRIGGERING_Y, HARMLESS_Y)) {
            Attack attack = new Attack(saves);
            script.accept(attack);
            attack.run(y).second().assertCaughtCheating(check);
            duels.add(attack);
        }
        assertThat(duels.get(0).evaluator.messages())
                .isEqualTo(duels.get(1).evaluator.messages());
        return duels.get(0);
    }
}
