package io.garblekit.protocol.lego;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.security.HangUpException;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Wiretap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each strategy runs with an input that triggers its bad gates, and with one that does not. */
class CheatingGarblerTest {
    private static final Attack HONEST = new Attack();
    private static final int B = Attack.BUCKETS.gates();
    private static final int INPUT_MINORITY = Attack.BUCKETS.inputGates() / 2;
    private static final int EVALUATORS_WIRE = Attack.BITS + Attack.GATE;
    private static final String FALSE_OPENING = "does not match its XOR commitment";

    @BeforeAll
    static void runHonestly() {
        assertThat(HONEST.run(Attack.TRIGGERING).second().get()).isEqualTo(Attack.rightOutputs(Attack.TRIGGERING));
        assertThat(HONEST.evaluator.knowsDelta).containsOnly(false);
    }

    /** The first of each step of the commitments belongs to the set-up. */
    static Stream<Arguments> caught() {
        String refused = "authenticators refuse an input key";
        int checkedGate = Attack.CUT.gates().checked(0);
        int checkedAuthenticator = Attack.CUT.authenticators().checked(0);
        return Stream.of(
                abort(
                        "a correction that makes no codeword",
                        "do not make codewords",
                        attack -> attack.garbler.tap.edit(
                                step("xor/corrections"),
                                2,
                                corrections -> IntStream.range(0, 171)
                                        .forEach(row -> corrections[row * (corrections.length / 171)] ^= 1))),
                abort(
                        "a false opening of a checked gate",
                        "checked gate",
                        attack -> attack.garbler.tap.flip(step("xor/values"), 0, 5)),
                abort(
                        "a false proof of the checked keys",
                        FALSE_OPENING,
                        attack -> attack.garbler.tap.edit(step("xor/batch-proof"), 0, proof -> proof[0] ^= 1)),
                abort(
                        "a false solder in a bucket",
                        FALSE_OPENING,
                        attack -> attack.garbler.tap.flip(step("xor/values"), firstValuesAfter(Steps.BUCKETS), 0)),
                abort(
                        "a solder of the circuit, shifted by Δ",
                        FALSE_OPENING,
                        attack -> attack.garbler.tap.edit(
                                step("xor/values"),
                                firstValuesAfter(Steps.ACCEPTED),
                                values -> Attack.xor(values, 0, attack.delta))),
                abort(
                        "a committed Δ that is not the OTs'",
                        "committed Δ is not that of the OTs",
                        CheatingGarblerTest::useAnotherDeltaInTheOts),
                abort("a Δ whose lowest bit is 0", "lowest bit of the garbler's Δ", attack -> {
                    attack.garbler.tap.flip(step("xor/differences"), 0, 0);
                    attack.garbler.afterSetUp =
                            party -> party.delta().putByte(0, party.delta().getByte(0) ^ 1);
                }),
                abort(
                        "a false lowest bit",
                        "false lowest bit",
                        attack -> attack.garbler.tap.flip(step("xor/lowest-bits"), 0, 0)),
                abort(
                        "a false lowest bit of a blinder v",
                        "false lowest bit",
                        attack ->
                                attack.garbler.tap.flip(step("xor/lowest-bits"), 0, Attack.SIZES.transfers() / 8 + 1)),
                abort(
                        "a false proof of the lowest bits",
                        FALSE_OPENING,
                        attack -> attack.garbler.tap.flip(step("xor/lowest-bits-proof"), 0, -1)),
                abort(
                        "r⁰ shifted by Δ",
                        "another lowest bit than the OT's",
                        attack -> shiftString(attack, () -> attack.delta)),
                abort("r⁰ shifted by garbage", refused, attack -> shiftString(attack, () -> new byte[] {2, 3, 4})),
                abort("a checked NAND gate", "checked gate", attack -> attack.makeNand(checkedGate)),
                abort("a checked gate of garbage", "checked gate", attack -> attack.spoilGate(checkedGate, 2)),
                abort("a checked authenticator that is bad for both keys", "checked authenticator", attack -> {
                    attack.spoilAuthenticator(checkedAuthenticator, 0);
                    attack.spoilAuthenticator(checkedAuthenticator, 1);
                }),
                abort("an invalid key of its own", refused, attack -> attack.garbler.tap.flip(Steps.INPUT_KEYS, 0, 3)),
                abort(
                        "a key with its top bit flipped",
                        refused,
                        attack -> attack.garbler.tap.edit(Steps.INPUT_KEYS, 0, keys -> keys[15] ^= (byte) 0x80)),
                abort(
                        "a key with its low half's top bit flipped",
                        refused,
                        attack -> attack.garbler.tap.edit(Steps.INPUT_KEYS, 0, keys -> keys[7] ^= (byte) 0x80)),
                abort(
                        "the other key for the evaluator",
                        FALSE_OPENING,
                        attack -> attack.garbler.tap.edit(
                                step("xor/openings"), 0, openings -> Attack.xor(openings, 0, attack.delta))),
                abort(
                        "a flipped decoder",
                        FALSE_OPENING,
                        attack -> attack.garbler.tap.flip(step("xor/openings"), 1, 0)),
                abort("a flipped decoder, opened in a batch", FALSE_OPENING, attack -> {
                    attack.protocol = attack.protocol.withBatchedOpenings(true);
                    attack.garbler.tap.flip(step("xor/values"), firstValuesAfter(Steps.CORRECTION) + 1, 0);
                }),
                abort(
                        "a flipped bit of the hidden state",
                        FALSE_OPENING,
                        attack -> attack.garbler.changeHidden = wires -> Attack.xor(wires, attack.delta)));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("caught")
    void isCaughtAtTheSamePointForEveryInput(Consumer<Attack> strategy, String check) {
        Set<List<String>> transcripts = new HashSet<>();
        for (int y : Attack.INPUTS) {
            Attack attack = new Attack();
            strategy.accept(attack);
            attack.run(y).second().assertCaughtCheating(check);
            transcripts.add(attack.evaluator.messages());
        }
        assertThat(transcripts).hasSize(1);
    }

    /** A component is opened on one input only, so one that is bad on half of them is caught half of the time. */
    @Test
    void aPartlyBadComponentIsCaughtJustIfItIsOpenedOnItsFaultyInput() {
        for (boolean gates : List.of(true, false)) {
            Set<Boolean> caught = new HashSet<>();
            for (int place = 0; place < 8; place++) {
                Attack attack = new Attack();
                if (gates) {
                    attack.spoilGate(Attack.CUT.gates().checked(place), 0);
                } else {
                    attack.spoilAuthenticator(Attack.CUT.authenticators().checked(place), 0);
                }
                Outcome<List<Bits>> outcome = attack.run(0).second();
                caught.add(outcome.failure() != null);
                if (outcome.failure() != null) {
                    outcome.assertCaughtCheating(gates ? "checked gate" : "checked authenticator");
                }
            }
            assertThat(caught).containsExactlyInAnyOrder(true, false);
        }
    }

    static Stream<Arguments> survived() {
        int first = 0;
        return Stream.of(
                survive(
                        "β−1 gates of garbage",
                        -1,
                        attack -> IntStream.range(0, B - 1)
                                .forEach(j -> attack.spoilGate(Attack.gateOf(0, Attack.GATE, j), 2))),
                survive(
                        "gates that are bad on some inputs",
                        -1,
                        attack -> IntStream.range(1, B)
                                .forEach(j -> attack.spoilGate(Attack.gateOf(0, Attack.GATE, j), j % 2))),
                survive(
                        "all authenticators of a bucket bad",
                        -1,
                        attack -> IntStream.range(0, 2 * (B - 1))
                                .forEach(a -> attack.spoilAuthenticator(
                                        Attack.authenticatorOf(0, Attack.GATE, a / 2), a % 2))),
                survive(
                        "one-sided authenticators on an evaluator's input",
                        -1,
                        attack -> IntStream.range(0, Attack.BUCKETS.inputAuthenticators() / 2)
                                .forEach(a -> attack.spoilAuthenticator(
                                        Attack.inputAuthenticatorOf(0, EVALUATORS_WIRE, a), 0))),
                survive("a NAND gate first", first, attack -> attack.makeNand(Attack.gateOf(0, Attack.GATE, 0))),
                survive("a NAND gate last", first, attack -> attack.makeNand(Attack.gateOf(0, Attack.GATE, B - 1))),
                survive(
                        "β−1 NAND gates",
                        first,
                        attack ->
                                IntStream.range(1, B).forEach(j -> attack.makeNand(Attack.gateOf(0, Attack.GATE, j)))),
                survive("a NAND gate, and a bad minority in every input bucket", first, attack -> {
                    attack.makeNand(Attack.gateOf(0, Attack.GATE, B - 1));
                    misleadInputBuckets(attack, 0);
                }),
                survive(
                        "a NAND gate in the second step",
                        1,
                        attack -> attack.makeNand(Attack.gateOf(1, Attack.GATE, B - 1))),
                survive("the same, and a bad minority where the state enters", 1, attack -> {
                    attack.makeNand(Attack.gateOf(1, Attack.GATE, B - 1));
                    misleadInputBuckets(attack, 1);
                }));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("survived")
    void leavesTheRightOutputsWithAnHonestRunsMessagesAndWork(Consumer<Attack> strategy, int recoversInStep) {
        for (int y : Attack.INPUTS) {
            Attack attack = new Attack();
            strategy.accept(attack);
            assertThat(attack.run(y).second().get()).isEqualTo(Attack.rightOutputs(y));
            assertThat(attack.evaluator.knowsDelta)
                    .isEqualTo(IntStream.range(0, 3)
                            .mapToObj(step -> recoversInStep >= 0 && step >= recoversInStep)
                            .toList());
            assertThat(attack.evaluator.messages()).isEqualTo(HONEST.evaluator.messages());
            assertThat(attack.evaluator.work).isEqualTo(HONEST.evaluator.work);
        }
    }

    /** With Δ in its evaluator's half, a gate is a NAND gate for one value of its second input. */
    @Test
    void whetherRecoveryHappenedShowsInNoMessageOrWork() {
        Set<Boolean> recovered = new HashSet<>();
        for (int y : Attack.INPUTS) {
            Attack attack = new Attack();
            attack.misleadInputGate(Attack.gateOf(0, Attack.GATE, B - 1));
            assertThat(attack.run(y).second().get()).isEqualTo(Attack.rightOutputs(y));
            assertThat(attack.evaluator.messages()).isEqualTo(HONEST.evaluator.messages());
            assertThat(attack.evaluator.work).isEqualTo(HONEST.evaluator.work);
            recovered.add(attack.evaluator.knowsDelta.get(0));
        }
        assertThat(recovered).containsExactlyInAnyOrder(true, false);
    }

    /** The events that the parameters make rare. They show that the faults above are real. */
    @Test
    void aWholeBucketOfNandGatesOrABadMajorityOfAnInputBucketIsWhatItTakes() {
        Attack nand = new Attack();
        IntStream.range(0, B).forEach(j -> nand.makeNand(Attack.gateOf(0, Attack.GATE, j)));
        assertThat(nand.run(Attack.TRIGGERING).second().get().get(0))
                .isEqualTo(Attack.bits((Attack.X & Attack.TRIGGERING) ^ (1 << Attack.GATE)));

        Attack misled = new Attack();
        misled.makeNand(Attack.gateOf(0, 0, 0));
        IntStream.rangeClosed(0, INPUT_MINORITY)
                .forEach(j -> misled.misleadInputGate(Attack.inputGateOf(0, Attack.GATE, j)));
        assertThat(misled.run(Attack.TRIGGERING).second().get().get(0))
                .isEqualTo(Attack.bits((Attack.X & Attack.TRIGGERING) ^ (1 << Attack.GATE)));
    }

    @Test
    void theCutFollowsAllComponentsAndTheBucketsFollowTheCheck() {
        List<Step> steps = HONEST.evaluator.tap.transcript().stream()
                .map(Wiretap.Message::step)
                .toList();
        assertThat(steps.indexOf(Steps.CUT))
                .isGreaterThan(steps.lastIndexOf(Steps.AUTHENTICATORS))
                .isGreaterThan(steps.lastIndexOf(Steps.GATES));
        assertThat(steps.indexOf(Steps.BUCKETS)).isGreaterThan(steps.indexOf(step("xor/batch-proof")));
        assertThat(steps.indexOf(step("xor/openings"))).isGreaterThan(steps.indexOf(Steps.CORRECTION));
    }

    @Test
    void leavingAfterSeeingTheCutIsCalledOut() {
        Attack attack = new Attack();
        attack.garbler.tap.replace(step("xor/values"), 0, message -> {
            throw new IllegalStateException("hanging up");
        });
        assertThat(attack.run(0).second().failure()).isInstanceOf(HangUpException.class);
    }

    private static void misleadInputBuckets(Attack attack, int execution) {
        for (int wire = 0; wire < 3 * Attack.BITS; wire++) {
            for (int j = 0; j < INPUT_MINORITY; j++) {
                attack.misleadInputGate(Attack.inputGateOf(execution, wire, j));
            }
        }
    }

    /** The garbler then finds the evaluator's strings odd, so they are mended for it on their way. */
    private static void useAnotherDeltaInTheOts(Attack attack) {
        attack.garbler.tap.flip(step("delta-ot/extractor"), 0, -1);
        attack.evaluator.tap.edit(Steps.OT_STRINGS, 0, strings -> {
            int count = Attack.SIZES.deltaChecks();
            for (int i = 0; i < count; i++) {
                strings[i * Buffer.BLOCK + 15] ^= (byte) (strings[count * Buffer.BLOCK + i / 8] >>> (i % 8) & 1);
            }
        });
    }

    /** Commits to another r⁰ for one of the evaluator's wires than the OT has. */
    private static void shiftString(Attack attack, Supplier<byte[]> shift) {
        AtomicBoolean done = new AtomicBoolean();
        attack.garbler.afterKernelCall = (name, arguments) -> {
            int bytes = (Attack.SIZES.transfers() + 255) / 128 * 128 * Buffer.BLOCK;
            if (name.equals("transpose")
                    && arguments[1].equals(128)
                    && ((Buffer) arguments[2]).size() == bytes
                    && attack.delta != null
                    && attack.garbler.tap.stepsSent().contains(step("delta-ot/extractor"))
                    && !done.getAndSet(true)) {
                Attack.xor(((Buffer) arguments[2]).item(EVALUATORS_WIRE, Buffer.BLOCK), shift.get());
            }
        };
    }

    private static int firstValuesAfter(Step step) {
        return (int) HONEST.garbler.tap.transcript().stream()
                .takeWhile(message -> !message.is(step))
                .filter(message -> message.is(step("xor/values")))
                .count();
    }

    private static Arguments abort(String name, String check, Consumer<Attack> strategy) {
        return Arguments.of(Named.of(name, strategy), check);
    }

    private static Arguments survive(String name, int recoversInStep, Consumer<Attack> strategy) {
        return Arguments.of(Named.of(name, strategy), recoversInStep);
    }
}
