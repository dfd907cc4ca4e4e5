package io.garblekit.protocol.dualex;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.SpiedGarbling.Fault;
import io.garblekit.protocol.common.Serials;
import io.garblekit.security.HangUpException;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Coins;
import io.garblekit.testing.DeclaredSteps.ById;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Strategies that must end in an abort, played in both roles, against inputs that do and do not trigger a bad circuit. */
@ParameterizedClass(name = "role {0} cheats")
@ValueSource(ints = {0, 1})
class CaughtCheaterTest {
    private static final Step CUT_OPENING = BundleSteps.CUT.opening();
    private static final Step SUMS_COMMITMENT = step("psi/sums").commitment();
    private static final Step SUMS_OPENING = step("psi/sums").opening();
    private static final int LAST = Attack.BUCKET - 1;
    private static final int OUTPUTS = Attack.BITS + Attack.PAD_BITS;

    @Parameter
    int role;

    static Stream<Arguments> offline() {
        String commitments = "commitments of checked";
        String choices = "OT choices of checked";
        String offlineLabel = "label from an OT, or of a pad";
        return Stream.of(
                abort(
                        "a bad checked table",
                        "tables of checked",
                        attack -> attack.cheater.tap.flip(
                                BundleSteps.TABLES, checked(attack).index(), -1)),
                abort(
                        "a checked circuit of another function",
                        "tables of checked",
                        attack -> attack.corrupt(List.of(checked(attack)), Fault.OTHER_FUNCTION)),
                abort(
                        "a checked circuit with inverted outputs",
                        commitments,
                        attack -> attack.corrupt(List.of(checked(attack)), Fault.INVERTED)),
                abort(
                        "its own labels not in the order M·c",
                        commitments,
                        attack -> attack.swapCommitments(checked(attack), 0)),
                abort(
                        "public labels in the wrong order",
                        commitments,
                        attack -> attack.swapCommitments(checked(attack), Attack.BITS)),
                abort(
                        "a bad commitment to an r label",
                        commitments,
                        attack -> attack.cheater.tap.flip(
                                BundleSteps.HEADER, checked(attack).index(), -1)),
                abort("a false seed", choices, attack -> attack.cheater.tap.flip(BundleSteps.SEEDS, 0, 0)),
                abort(
                        "a false choice-bit proof",
                        choices,
                        attack -> attack.cheater.tap.flip(Steps.CHOICE_PROOFS, 1, -1)),
                abort("another OT choice than its commitments follow", choices, CaughtCheaterTest::chooseOtherwise),
                abort(
                        "inconsistent OT columns",
                        "inconsistent choices",
                        attack -> attack.cheater.tap.edit(
                                step("ot-extension/columns"),
                                0,
                                columns -> Arrays.fill(columns, 0, columns.length / 2, (byte) 0))),
                abort(
                        "another cut than it committed to",
                        "opening of the cut",
                        attack -> attack.cheater.tap.flip(CUT_OPENING, 0, -1)),
                abort("a copy of the victim's cut", "opening of the cut", attack -> {
                    attack.reflect(BundleSteps.CUT.commitment());
                    attack.reflect(CUT_OPENING);
                }),
                abort(
                        "r labels spoiled for both choices",
                        offlineLabel,
                        attack -> attack.cheater
                                .tap
                                .flip(Steps.AGGREGATED_OT, 0, 0)
                                .edit(Steps.AGGREGATED_OT, 0, pair -> pair[pair.length / 2] ^= 1)),
                abort(
                        "another pad in one circuit",
                        offlineLabel,
                        attack -> attack.cheater.tap.edit(
                                Steps.RANDOM_LABELS,
                                0,
                                labels -> attack.cheater.garbling.flipLabel(
                                        attack.bucket.get(LAST), labels, LAST * Attack.PAD_BITS))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("offline")
    void isCaughtBeforeAnyInputIsUsed(Consumer<Attack> strategy, String check) {
        Attack attack = new Attack(role);
        strategy.accept(attack);
        attack.run(Attack.TRIGGERING).assertCaughtCheating(check);
        assertThat(attack.victim.tap.stepsSent()).doesNotContain(BundleSteps.ACCEPTED, Steps.MASKED_INPUT);
    }

    /** Output bit 0 is 0 for both inputs. */
    static Stream<Arguments> online() {
        String label = "input label is not the committed one";
        String translation = "output translation does not lead";
        String hashes = "do not match their hashes";
        int tables = 2 * OUTPUTS * KeyCommitments.BYTES;
        int lastTable = tables + LAST * 2 * OUTPUTS * Buffer.BLOCK;
        return Stream.of(
                abort("a spent record", "spent", attack -> attack.cheater.tap.flip(Serials.STEP, 0, 0)),
                abort("the wrong position in its first circuit", label, attack -> attack.sendOtherLabel(0, 0)),
                abort(
                        "the wrong position in its last circuit",
                        label,
                        attack -> attack.sendOtherLabel(LAST, Attack.BITS - 1)),
                abort(
                        "another input in its circuits than in the victim's",
                        label,
                        attack -> attack.cheater.tap.flip(Steps.MASKED_INPUT, 0, 0)),
                abort("another x̃ for the victim", label, attack -> attack.sendOtherLabel(1, Attack.BITS)),
                abort(
                        "a bad table key",
                        "table key",
                        attack -> attack.cheater.tap.flip(BundleSteps.TABLE_KEY, LAST, 0)),
                abort(
                        "a bad translation of the used value",
                        translation,
                        attack -> attack.cheater.tap.flip(Steps.TRANSLATIONS, 0, lastTable)),
                abort(
                        "a bad translation of the unused value",
                        translation,
                        attack -> attack.cheater.tap.flip(Steps.TRANSLATIONS, 0, lastTable + OUTPUTS * Buffer.BLOCK)),
                abort(
                        "a bad H(O) of the used value",
                        hashes,
                        attack -> attack.cheater.tap.flip(Steps.TRANSLATIONS, 0, 0)),
                abort(
                        "a bad H(O) of the unused value",
                        hashes,
                        attack -> attack.cheater.tap.flip(Steps.TRANSLATIONS, 0, tables / 2)),
                abort("another seed for its labels", hashes, attack -> attack.cheater.tap.flip(Steps.LABEL_SEED, 0, 0)),
                abort("a bad translation in the last of several executions", translation, attack -> {
                    attack.perCall = Attack.EXECUTIONS;
                    attack.cheater.tap.flip(Steps.TRANSLATIONS, Attack.EXECUTIONS - 1, -1);
                }),
                abort(
                        "a bad translation, with the asynchronous PSI",
                        translation,
                        attack -> attack.asynchronous().cheater.tap.flip(Steps.TRANSLATIONS, 0, -1)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("online")
    void isCaughtAtTheSamePointForEveryInputAndBeforeThePsiOpens(Consumer<Attack> strategy, String check) {
        Set<List<String>> transcripts = new HashSet<>();
        for (int input : Attack.INPUTS) {
            Attack attack = caught(strategy, check, input);
            assertThat(attack.victim.tap.stepsSent()).doesNotContain(SUMS_OPENING, Attack.TERMS_OPENING);
            transcripts.add(attack.victim.messages());
        }
        assertThat(transcripts).hasSize(1);
    }

    static Stream<Arguments> inThePsi() {
        String sums = "opening of the PSI sums does not match";
        String terms = "opening of the PSI terms does not match";
        String noMatch = "do not reconcile";
        return Stream.of(
                abort("an altered sum", sums, attack -> attack.cheater.tap.flip(SUMS_OPENING, 0, -1)),
                abort("a copy of the victim's sums", sums, attack -> {
                    attack.reflect(SUMS_COMMITMENT);
                    attack.reflect(SUMS_OPENING);
                }),
                abort(
                        "an altered term",
                        terms,
                        attack -> attack.asynchronous().cheater.tap.flip(Attack.TERMS_OPENING, 0, 0)),
                abort(
                        "an altered salt",
                        terms,
                        attack -> attack.asynchronous().cheater.tap.flip(Attack.TERMS_OPENING, 0, -1)),
                abort(
                        "terms for another set",
                        terms,
                        attack -> attack.asynchronous().cheater.tap.flip(step("psi/masked-set"), 0, 0)),
                abort(
                        "a set without the right value",
                        noMatch,
                        attack -> attack.cheater.changeSet = set -> new Coins(5).bytes(set.length)),
                abort(
                        "the same, asynchronously",
                        noMatch,
                        attack -> attack.asynchronous().cheater.changeSet = set -> new byte[set.length]));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("inThePsi")
    void getsNoOutputAcceptedForAnyInput(Consumer<Attack> strategy, String check) {
        Set<List<String>> heard = new HashSet<>();
        for (int input : Attack.INPUTS) {
            Attack attack = caught(strategy, check, input);
            assertThat(attack.victim.results).isEmpty();
            // In this last round its own opening may still be under way when it aborts.
            heard.add(attack.victim.messages().stream()
                    .filter(message -> message.startsWith("<"))
                    .toList());
        }
        assertThat(heard).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"false, psi/request", "false, psi/sums/commit", "true, psi/request", "true, psi/masked-set"})
    void withoutItsPsiCommitmentTheOutputLabelsAreNeverSent(boolean asynchronous, @ById Step step) {
        Attack attack = asynchronous ? new Attack(role).asynchronous() : new Attack(role);
        assertThat(silentFrom(attack, step, 0))
                .isInstanceOf(PeerException.class)
                .hasMessageContaining(step.description());
        assertThat(attack.victim.tap.stepsSent()).contains(step("psi/request")).doesNotContain(Steps.LABEL_SEED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withoutItsOutputLabelsThePsiIsNeverOpened(boolean asynchronous) {
        Attack attack = asynchronous ? new Attack(role).asynchronous() : new Attack(role);
        assertThat(silentFrom(attack, Steps.LABEL_SEED, 0)).hasMessageContaining(Steps.LABEL_SEED.description());
        assertThat(attack.victim.tap.stepsSent()).doesNotContain(SUMS_OPENING, Attack.TERMS_OPENING);
    }

    @Test
    void theCutStaysClosedUntilTheLastCircuitAndTheOtsHaveArrived() {
        for (Step step : List.of(BundleSteps.HEADER, step("ot-extension/sums"))) {
            Attack attack = new Attack(role);
            int occurrence = step.equals(BundleSteps.HEADER)
                    ? attack.selection.batch().sizes().circuits() - 1
                    : 0;
            assertThat(silentFrom(attack, step, occurrence)).isExactlyInstanceOf(PeerException.class);
            assertThat(attack.victim.tap.stepsSent())
                    .contains(BundleSteps.HEADER)
                    .doesNotContain(CUT_OPENING);
        }
    }

    @Test
    void leavingAfterSeeingTheCutIsCalledOut() {
        assertThat(silentFrom(new Attack(role), CUT_OPENING, 0))
                .isInstanceOf(HangUpException.class)
                .hasMessageContaining("had seen the cut");
    }

    /** A circuit that misbehaves for one of the inputs must not move the point of failure either. */
    private Attack caught(Consumer<Attack> strategy, String check, int input) {
        Attack attack = new Attack(role);
        strategy.accept(attack);
        attack.corrupt(attack.bucket.subList(2, 3), Fault.OTHER_FUNCTION)
                .run(input)
                .assertCaughtCheating(check);
        return attack;
    }

    private static Throwable silentFrom(Attack attack, Step step, int occurrence) {
        attack.timeout = Duration.ofSeconds(2);
        attack.cheater.tap.fallSilentAt(step, occurrence);
        return attack.run(Attack.TRIGGERING).failure();
    }

    private static Copy checked(Attack attack) {
        List<Copy> checked = attack.selection.ownChecked();
        return checked.get(checked.size() - 1);
    }

    /** Flips one choice of a checked circuit's OTs, and then proves the strings that it really got. */
    private static void chooseOtherwise(Attack attack) {
        int flipped = checked(attack).index() * checked(attack).shape().inputs().encodedBits();
        attack.cheater.changeChoices = choices -> choices.xor(Bits.of(choices.length(), i -> i == flipped ? 1 : 0));
    }

    private static Arguments abort(String name, String check, Consumer<Attack> strategy) {
        return Arguments.of(Named.of(name, strategy), check);
    }
}
