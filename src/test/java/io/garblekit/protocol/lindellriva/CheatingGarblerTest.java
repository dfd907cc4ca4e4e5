package io.garblekit.protocol.lindellriva;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.CircuitKind;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.Headers;
import io.garblekit.protocol.buckets.SpiedGarbling.Fault;
import io.garblekit.security.HangUpException;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Outcome;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each strategy runs with an input that triggers its bad circuits, and with one that does not. */
class CheatingGarblerTest {
    private static final List<Integer> INPUTS = List.of(Attack.TRIGGERING_Y, Attack.HARMLESS_Y);
    private static final Attack HONEST = new Attack();
    private static final int BUCKET = HONEST.bucket.main().size();
    private static final int CHAIN = HONEST.bucket.chain().size();

    @BeforeAll
    static void runHonestly() {
        assertThat(HONEST.run(Attack.TRIGGERING_Y).second().get())
                .containsOnly(Attack.bits(Attack.X & Attack.TRIGGERING_Y));
    }

    static Stream<Arguments> caught() {
        Stream<Arguments> inCheckedCircuits = Stream.<Function<Layout, CircuitKind>>of(Layout::main, Layout::recovery)
                .map(shape -> shape.apply(HONEST.layout))
                .flatMap(CheatingGarblerTest::inCheckedCircuit);
        return Stream.concat(inCheckedCircuits, Stream.concat(inconsistentInputs(), falseOpenings()));
    }

    private static Stream<Arguments> inCheckedCircuit(CircuitKind shape) {
        List<Copy> checked = HONEST.selection.checked(shape);
        Copy copy = checked.get(checked.size() - 1);
        String tables = "tables of checked " + copy;
        String commitments = "commitments of checked " + copy;
        return Stream.of(
                abort(
                        "a bad table",
                        tables,
                        attack -> attack.garbler.tap.flip(BundleSteps.TABLES, attack.occurrenceOf(copy), -1)),
                abort("inverted outputs", commitments, attack -> attack.corrupt(List.of(copy), Fault.INVERTED)),
                abort("x's labels in the wrong order", commitments, attack -> swapLabelCommitments(attack, copy, 0)),
                abort(
                        "public labels in the wrong order",
                        commitments,
                        attack -> swapLabelCommitments(attack, copy, Attack.BITS)),
                abort(
                        "a bad last split",
                        commitments,
                        attack -> attack.editHeader(
                                copy, header -> flipLast(shape.offline(header).maskCommitments()))),
                abort(
                        "a bad OT label commitment",
                        commitments,
                        attack -> attack.editHeader(copy, CheatingGarblerTest::flipLast)),
                abort(
                        "a false seed",
                        tables,
                        attack -> attack.garbler.tap.flip(BundleSteps.SEEDS, shape.hasTokens() ? 0 : 1, -1)));
    }

    private static Stream<Arguments> inconsistentInputs() {
        String label = "input label is not the committed one";
        String difference = "false difference";
        return Stream.of(
                abort("another x in one main circuit", label, attack -> attack.sendOtherLabel(BUCKET - 1, 1)),
                abort(
                        "another x in all recovery circuits",
                        label,
                        attack -> IntStream.range(BUCKET, CHAIN).forEach(link -> attack.sendOtherLabel(link, 1))),
                abort("another y(2)", label, attack -> attack.sendOtherLabel(0, Attack.BITS)),
                abort(
                        "another D in a recovery circuit",
                        label,
                        attack -> attack.sendOtherLabel(CHAIN - 1, Attack.BITS)),
                abort("false positions for x", label, attack -> attack.garbler.tap.flip(Steps.POSITIONS, 0, 0)),
                abort("a false δ between main circuits", difference, attack -> linkToAnotherX(attack, 1)),
                abort("a false δ between C and C′", difference, attack -> linkToAnotherX(attack, BUCKET)),
                abort(
                        "a false δ in the last bucket's last split",
                        difference,
                        attack -> attack.garbler.tap.flip(Steps.CLAIM, 2 * (CHAIN - 1) - 1, -1)),
                abort(
                        "a false half of a mask",
                        "opened halves",
                        attack -> attack.garbler.tap.flip(Steps.SPLIT_OPENING, 0, 0)),
                abort(
                        "OT labels spoiled for both choices",
                        "label from an OT",
                        attack -> attack.garbler
                                .tap
                                .flip(step("ot/messages"), 0, 0)
                                .edit(step("ot/messages"), 0, pair -> pair[pair.length / 2] ^= 1)));
    }

    /** Output bit 0 is 0 for both inputs, and bit 2 is 1. */
    private static Stream<Arguments> falseOpenings() {
        String shares = "do not encrypt shares of D";
        int ones = Attack.BITS * Buffer.BLOCK;
        return Stream.of(
                abort(
                        "a bad R_v for the used bit",
                        shares,
                        attack -> attack.garbler.tap.flip(Steps.CIPHERTEXTS, BUCKET - 1, 0)),
                abort(
                        "a bad R_v for the unused bit",
                        shares,
                        attack -> attack.garbler.tap.flip(Steps.CIPHERTEXTS, 1, ones)),
                abort(
                        "another D on one wire of all circuits",
                        shares,
                        attack -> IntStream.range(0, BUCKET)
                                .forEach(i -> attack.garbler.tap.flip(Steps.CIPHERTEXTS, i, ones))),
                abort(
                        "a bad H(D)",
                        "D does not match its hash",
                        attack -> attack.garbler.tap.flip(Steps.SECRET_HASH, 0, -1)),
                abort("a bad D", "D does not match its hash", attack -> attack.garbler.tap.flip(Steps.SECRET, 0, 0)),
                abort(
                        "D = 0",
                        "D is zero",
                        attack -> attack.garbler.beforeOnline = () -> attack.garbler.coins.force(new byte[16])),
                abort(
                        "a bad main mask key",
                        "table key",
                        attack -> attack.garbler.tap.flip(BundleSteps.TABLE_KEY, 0, 0)),
                abort(
                        "a bad recovery mask key",
                        "table key",
                        attack -> attack.garbler.tap.flip(BundleSteps.TABLE_KEY, CHAIN - 1, 0)),
                abort(
                        "a false token under a matching ciphertext",
                        "tokens do not match",
                        attack -> attack.garbler.tap.flip(Steps.TOKENS, 0, 0).flip(Steps.CIPHERTEXTS, 0, 0)));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("caught")
    void isCaughtAtTheSamePointForEveryInput(Consumer<Attack> strategy, String check) {
        Set<List<String>> transcripts = new HashSet<>();
        for (int y : INPUTS) {
            Attack attack = new Attack();
            strategy.accept(attack);
            // A circuit that misbehaves for one of the inputs must not move the point of failure either.
            attack.corrupt(attack.bucket.main().subList(0, 1), Fault.OTHER_FUNCTION);
            attack.run(y).second().assertCaughtCheating(check);
            transcripts.add(attack.evaluator.messages());
        }
        assertThat(transcripts).hasSize(1);
    }

    static Stream<Named<Consumer<Attack>>> survived() {
        List<Copy> main = HONEST.bucket.main();
        List<Copy> recovery = HONEST.bucket.recovery();
        List<Copy> allButFirst = main.subList(1, BUCKET);
        List<Copy> minority = recovery.subList(0, recovery.size() / 2);
        return Stream.of(
                Named.of(
                        "one wrong circuit, first", attack -> attack.corrupt(main.subList(0, 1), Fault.OTHER_FUNCTION)),
                Named.of(
                        "one wrong circuit, last",
                        attack -> attack.corrupt(main.subList(BUCKET - 1, BUCKET), Fault.OTHER_FUNCTION)),
                Named.of("B−1 wrong circuits", attack -> attack.corrupt(allButFirst, Fault.OTHER_FUNCTION)),
                Named.of("one of garbage", attack -> attack.corrupt(main.subList(0, 1), Fault.GARBAGE)),
                Named.of("B−1 of garbage", attack -> attack.corrupt(allButFirst, Fault.GARBAGE)),
                Named.of(
                        "garbage first, then one good, then wrong",
                        attack -> attack.corrupt(main.subList(0, 3), Fault.GARBAGE)
                                .corrupt(main.subList(4, BUCKET), Fault.OTHER_FUNCTION)),
                Named.of("a circuit whose commitments give it another x", attack -> {
                    swapLabelCommitments(attack, main.get(BUCKET - 1), 1);
                    attack.sendOtherLabel(BUCKET - 1, 1);
                }),
                Named.of(
                        "a lying minority of C′, and wrong main circuits",
                        attack -> attack.corrupt(minority, Fault.INVERTED).corrupt(allButFirst, Fault.OTHER_FUNCTION)),
                Named.of(
                        "a garbage minority of C′, and inverted main circuits",
                        attack -> attack.corrupt(minority, Fault.GARBAGE).corrupt(allButFirst, Fault.INVERTED)),
                Named.of("every C′ bad, and good main circuits", attack -> attack.corrupt(recovery, Fault.INVERTED)));
    }

    @ParameterizedTest
    @MethodSource("survived")
    void leavesTheRightOutputWithAnHonestRunsMessagesAndWork(Consumer<Attack> strategy) {
        for (int y : INPUTS) {
            Attack attack = new Attack();
            strategy.accept(attack);
            assertThat(attack.run(y).second().get())
                    .containsExactly(Attack.bits(Attack.X & y), Attack.bits(Attack.X & y));
            assertThat(attack.evaluator.messages()).isEqualTo(HONEST.evaluator.messages());
            assertThat(attack.evaluator.work).isEqualTo(HONEST.evaluator.work);
        }
    }

    @Test
    void disagreeingCircuitsReallyRecoverTheGarblersInput() {
        for (int y : INPUTS) {
            Attack attack = new Attack();
            attack.corrupt(attack.bucket.main().subList(1, BUCKET), Fault.OTHER_FUNCTION)
                    .run(y)
                    .second()
                    .get();
            List<Bits> decoded = attack.evaluator.garbling.decoded;
            assertThat(decoded.subList(1, BUCKET)).containsOnly(Attack.bits((Attack.X ^ 2) & y));
            assertThat(decoded.subList(BUCKET, CHAIN))
                    .containsOnly(Attack.bits(y == Attack.TRIGGERING_Y ? Attack.X : 0));
        }
    }

    /** The event that the parameters make rare. It shows that the faults above are real. */
    @Test
    void aBucketOfOnlyWrongCircuitsIsWhatItTakes() {
        Attack attack = new Attack();
        assertThat(attack.corrupt(attack.bucket.main(), Fault.OTHER_FUNCTION)
                        .run(Attack.TRIGGERING_Y)
                        .second()
                        .get())
                .containsExactly(
                        Attack.bits((Attack.X ^ 2) & Attack.TRIGGERING_Y), Attack.bits(Attack.X & Attack.TRIGGERING_Y));
    }

    @Test
    void whetherASpoiledOtIsNoticedDependsOnTheCoinsAndNotOnTheInput() {
        Set<Boolean> seen = new HashSet<>();
        for (int seed = 0; seed < 6; seed++) {
            Set<Boolean> aborted = new HashSet<>();
            for (int y : List.of(0, 0xffff)) {
                Attack attack = new Attack(seed);
                attack.garbler.tap.flip(step("ot/messages"), 0, 0);
                Outcome<List<Bits>> outcome = attack.run(y).second();
                aborted.add(outcome.failure() != null);
                if (outcome.failure() == null) {
                    assertThat(outcome.get()).containsOnly(Attack.bits(Attack.X & y));
                } else {
                    outcome.assertCaughtCheating("label from an OT");
                }
            }
            assertThat(aborted).hasSize(1);
            seen.addAll(aborted);
        }
        assertThat(seen).containsExactlyInAnyOrder(true, false);
    }

    @Test
    void theCutStaysClosedUntilTheLastBundleArrives() {
        Attack attack = new Attack();
        attack.timeout = Duration.ofSeconds(5);
        attack.garbler.tap.fallSilentAt(
                BundleSteps.HEADER,
                attack.batch.sizes().main().circuits()
                        + attack.batch.sizes().recovery().circuits()
                        - 1);
        assertThat(attack.run(0).second().failure())
                .isInstanceOf(PeerException.class)
                .hasMessageContaining(BundleSteps.HEADER.description());
        assertThat(attack.evaluator.tap.stepsSent()).doesNotContain(BundleSteps.CUT.opening());
    }

    @Test
    void theChallengeStaysClosedUntilTheLastClaimArrivesAndAHangUpIsCalledOut() {
        Attack attack = new Attack();
        attack.timeout = Duration.ofSeconds(5);
        attack.garbler.tap.fallSilentAt(Steps.CLAIM, 2 * (CHAIN - 1) - 1);
        assertThat(attack.run(0).second().failure())
                .isInstanceOf(HangUpException.class)
                .hasMessageContaining("had seen the cut");
        assertThat(attack.evaluator.tap.stepsSent())
                .contains(BundleSteps.CUT.opening())
                .doesNotContain(Steps.CHALLENGE.opening());
    }

    private static Arguments abort(String name, String check, Consumer<Attack> strategy) {
        return Arguments.of(Named.of(name, strategy), check);
    }

    /** Claims that the masks differ in x's first bit before this link, and sends the labels that would fit that. */
    private static void linkToAnotherX(Attack attack, int firstLink) {
        attack.garbler.tap.flip(Steps.CLAIM, firstLink - 1, 0);
        IntStream.range(firstLink, CHAIN).forEach(link -> attack.sendOtherLabel(link, 0));
    }

    private static void swapLabelCommitments(Attack attack, Copy copy, int wire) {
        attack.editHeader(copy, Headers.swapping(copy.shape(), wire));
    }

    private static void flipLast(Buffer bytes) {
        bytes.putByte(bytes.size() - 1, bytes.getByte(bytes.size() - 1) ^ 1);
    }
}
