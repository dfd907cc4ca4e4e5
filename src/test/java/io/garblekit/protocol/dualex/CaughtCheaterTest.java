package io.garblekit.protocol.dualex;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Serials;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.SpiedGarbling.Fault;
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
    private static final int LAST = Duel.BUCKET - 1;
    private static final int OUTPUTS = Duel.BITS + Duel.PAD_BITS;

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
                        duel -> duel.cheater.tap.flip(
                                BundleSteps.TABLES, checked(duel).index(), -1)),
                abort(
                        "a checked circuit of another function",
                        "tables of checked",
                        duel -> duel.corrupt(List.of(checked(duel)), Fault.OTHER_FUNCTION)),
                abort(
                        "a checked circuit with inverted outputs",
                        commitments,
                        duel -> duel.corrupt(List.of(checked(duel)), Fault.INVERTED)),
                abort(
                        "its own labels not in the order M·c",
                        commitments,
                        duel -> duel.swapCommitments(checked(duel), 0)),
                abort(
                        "public labels in the wrong order",
                        commitments,
                        duel -> duel.swapCommitments(checked(duel), Duel.BITS)),
                abort(
                        "a bad commitment to an r label",
                        commitments,
                        duel -> duel.cheater.tap.flip(
                                BundleSteps.HEADER, checked(duel).index(), -1)),
                abort("a false seed", choices, duel -> duel.cheater.tap.flip(BundleSteps.SEEDS, 0, 0)),
                abort("a false choice-bit proof", choices, duel -> duel.cheater.tap.flip(Steps.CHOICE_PROOFS, 1, -1)),
                abort("another OT choice than its commitments follow", choices, CaughtCheaterTest::chooseOtherwise),
                abort(
                        "inconsistent OT columns",
                        "inconsistent choices",
                        duel -> duel.cheater.tap.edit(
                                step("ot-extension/columns"),
                                0,
                                columns -> Arrays.fill(columns, 0, columns.length / 2, (byte) 0))),
                abort(
                        "another cut than it committed to",
                        "opening of the cut",
                        duel -> duel.cheater.tap.flip(CUT_OPENING, 0, -1)),
                abort("a copy of the victim's cut", "opening of the cut", duel -> {
                    duel.reflect(BundleSteps.CUT.commitment());
                    duel.reflect(CUT_OPENING);
                }),
                abort(
                        "r labels spoiled for both choices",
                        offlineLabel,
                        duel -> duel.cheater
                                .tap
                                .flip(Steps.AGGREGATED_OT, 0, 0)
                                .edit(Steps.AGGREGATED_OT, 0, pair -> pair[pair.length / 2] ^= 1)),
                abort(
                        "another pad in one circuit",
                        offlineLabel,
                        duel -> duel.cheater.tap.edit(
                                Steps.RANDOM_LABELS,
                                0,
                                labels -> duel.cheater.garbling.flipLabel(
                                        duel.bucket.get(LAST), labels, LAST * Duel.PAD_BITS))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("offline")
    void isCaughtBeforeAnyInputIsUsed(Consumer<Duel> strategy, String check) {
        Duel duel = new Duel(role);
        strategy.accept(duel);
        duel.run(Duel.TRIGGERING).assertCaughtCheating(check);
        assertThat(duel.victim.tap.stepsSent()).doesNotContain(BundleSteps.ACCEPTED, Steps.MASKED_INPUT);
    }

    /** Output bit 0 is 0 for both inputs. */
    static Stream<Arguments> online() {
        String label = "input label is not the committed one";
        String translation = "output translation does not lead";
        String hashes = "do not match their hashes";
        int tables = 2 * OUTPUTS * KeyCommitments.BYTES;
        int lastTable = tables + LAST * 2 * OUTPUTS * Buffer.BLOCK;
        return Stream.of(
                abort("a spent record", "spent", duel -> duel.cheater.tap.flip(Serials.STEP, 0, 0)),
                abort("the wrong position in its first circuit", label, duel -> duel.sendOtherLabel(0, 0)),
                abort(
                        "the wrong position in its last circuit",
                        label,
                        duel -> duel.sendOtherLabel(LAST, Duel.BITS - 1)),
                abort(
                        "another input in its circuits than in the victim's",
                        label,
                        duel -> duel.cheater.tap.flip(Steps.MASKED_INPUT, 0, 0)),
                abort("another x̃ for the victim", label, duel -> duel.sendOtherLabel(1, Duel.BITS)),
                abort("a bad table key", "table key", duel -> duel.cheater.tap.flip(BundleSteps.TABLE_KEY, LAST, 0)),
                abort(
                        "a bad translation of the used value",
                        translation,
                        duel -> duel.cheater.tap.flip(Steps.TRANSLATIONS, 0, lastTable)),
                abort(
                        "a bad translation of the unused value",
                        translation,
                        duel -> duel.cheater.tap.flip(Steps.TRANSLATIONS, 0, lastTable + OUTPUTS * Buffer.BLOCK)),
                abort("a bad H(O) of the used value", hashes, duel -> duel.cheater.tap.flip(Steps.TRANSLATIONS, 0, 0)),
                abort(
                        "a bad H(O) of the unused value",
                        hashes,
                        duel -> duel.cheater.tap.flip(Steps.TRANSLATIONS, 0, tables / 2)),
                abort("another seed for its labels", hashes, duel -> duel.cheater.tap.flip(Steps.LABEL_SEED, 0, 0)),
                abort("a bad translation in the last of several executions", translation, duel -> {
                    duel.perCall = Duel.EXECUTIONS;
                    duel.cheater.tap.flip(Steps.TRANSLATIONS, Duel.EXECUTIONS - 1, -1);
                }),
                abort(
                        "a bad translation, with the asynchronous PSI",
                        translation,
                        duel -> duel.asynchronous().cheater.tap.flip(Steps.TRANSLATIONS, 0, -1)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("online")
    void isCaughtAtTheSamePointForEveryInputAndBeforeThePsiOpens(Consumer<Duel> strategy, String check) {
        Set<List<String>> transcripts = new HashSet<>();
        for (int input : Duel.INPUTS) {
            Duel duel = caught(strategy, check, input);
            assertThat(duel.victim.tap.stepsSent()).doesNotContain(SUMS_OPENING, Duel.TERMS_OPENING);
            transcripts.add(duel.victim.messages());
        }
        assertThat(transcripts).hasSize(1);
    }

    static Stream<Arguments> inThePsi() {
        String sums = "opening of the PSI sums does not match";
        String terms = "opening of the PSI terms does not match";
        String noMatch = "do not reconcile";
        return Stream.of(
                abort("an altered sum", sums, duel -> duel.cheater.tap.flip(SUMS_OPENING, 0, -1)),
                abort("a copy of the victim's sums", sums, duel -> {
                    duel.reflect(SUMS_COMMITMENT);
                    duel.reflect(SUMS_OPENING);
                }),
                abort(
                        "an altered term",
                        terms,
                        duel -> duel.asynchronous().cheater.tap.flip(Duel.TERMS_OPENING, 0, 0)),
                abort(
                        "an altered salt",
                        terms,
                        duel -> duel.asynchronous().cheater.tap.flip(Duel.TERMS_OPENING, 0, -1)),
                abort(
                        "terms for another set",
                        terms,
                        duel -> duel.asynchronous().cheater.tap.flip(step("psi/masked-set"), 0, 0)),
                abort(
                        "a set without the right value",
                        noMatch,
                        duel -> duel.cheater.changeSet = set -> new Coins(5).bytes(set.length)),
                abort(
                        "the same, asynchronously",
                        noMatch,
                        duel -> duel.asynchronous().cheater.changeSet = set -> new byte[set.length]));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("inThePsi")
    void getsNoOutputAcceptedForAnyInput(Consumer<Duel> strategy, String check) {
        Set<List<String>> heard = new HashSet<>();
        for (int input : Duel.INPUTS) {
            Duel duel = caught(strategy, check, input);
            assertThat(duel.victim.results).isEmpty();
            // In this last round its own opening may still be under way when it aborts.
            heard.add(duel.victim.messages().stream()
                    .filter(message -> message.startsWith("<"))
                    .toList());
        }
        assertThat(heard).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"false, psi/request", "false, psi/sums/commit", "true, psi/request", "true, psi/masked-set"})
    void withoutItsPsiCommitmentTheOutputLabelsAreNeverSent(boolean asynchronous, @ById Step step) {
        Duel duel = asynchronous ? new Duel(role).asynchronous() : new Duel(role);
        assertThat(silentFrom(duel, step, 0))
                .isInstanceOf(PeerException.class)
                .hasMessageContaining(step.description());
        assertThat(duel.victim.tap.stepsSent()).contains(step("psi/request")).doesNotContain(Steps.LABEL_SEED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withoutItsOutputLabelsThePsiIsNeverOpened(boolean asynchronous) {
        Duel duel = asynchronous ? new Duel(role).asynchronous() : new Duel(role);
        assertThat(silentFrom(duel, Steps.LABEL_SEED, 0)).hasMessageContaining(Steps.LABEL_SEED.description());
        assertThat(duel.victim.tap.stepsSent()).doesNotContain(SUMS_OPENING, Duel.TERMS_OPENING);
    }

    @Test
    void theCutStaysClosedUntilTheLastCircuitAndTheOtsHaveArrived() {
        for (Step step : List.of(BundleSteps.HEADER, step("ot-extension/sums"))) {
            Duel duel = new Duel(role);
            int occurrence = step.equals(BundleSteps.HEADER)
                    ? duel.selection.batch().sizes().circuits() - 1
                    : 0;
            assertThat(silentFrom(duel, step, occurrence)).isExactlyInstanceOf(PeerException.class);
            assertThat(duel.victim.tap.stepsSent()).contains(BundleSteps.HEADER).doesNotContain(CUT_OPENING);
        }
    }

    @Test
    void leavingAfterSeeingTheCutIsCalledOut() {
        assertThat(silentFrom(new Duel(role), CUT_OPENING, 0))
                .isInstanceOf(HangUpException.class)
                .hasMessageContaining("had seen the cut");
    }

    /** A circuit that misbehaves for one of the inputs must not move the point of failure either. */
    private Duel caught(Consumer<Duel> strategy, String check, int input) {
        Duel duel = new Duel(role);
        strategy.accept(duel);
        duel.corrupt(duel.bucket.subList(2, 3), Fault.OTHER_FUNCTION).run(input).assertCaughtCheating(check);
        return duel;
    }

    private static Throwable silentFrom(Duel duel, Step step, int occurrence) {
        duel.timeout = Duration.ofSeconds(2);
        duel.cheater.tap.fallSilentAt(step, occurrence);
        return duel.run(Duel.TRIGGERING).failure();
    }

    private static Copy checked(Duel duel) {
        List<Copy> checked = duel.selection.ownChecked();
        return checked.get(checked.size() - 1);
    }

    /** Flips one choice of a checked circuit's OTs, and then proves the strings that it really got. */
    private static void chooseOtherwise(Duel duel) {
        int flipped = checked(duel).index() * checked(duel).shape().inputs().encodedBits();
        duel.cheater.changeChoices = choices -> choices.xor(Bits.of(choices.length(), i -> i == flipped ? 1 : 0));
    }

    private static Arguments abort(String name, String check, Consumer<Duel> strategy) {
        return Arguments.of(Named.of(name, strategy), check);
    }
}
