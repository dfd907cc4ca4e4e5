package io.garblekit.protocol.dualex;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.buckets.SpiedGarbling.Fault;
import io.garblekit.protocol.buckets.View;
import io.garblekit.testing.Coins;
import io.garblekit.testing.DeclaredSteps.ById;
import io.garblekit.testing.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What escapes the cut-and-choose, in both roles: it may cost one bit, and never makes the output wrong. */
@ParameterizedClass(name = "role {0} cheats")
@ValueSource(ints = {0, 1})
class BadCircuitsTest {
    private static final int B = Attack.BUCKET;

    @Parameter
    int role;

    static Stream<Named<Consumer<Attack>>> oneGoodCircuitLeft() {
        return Stream.of(
                Named.of(
                        "one wrong circuit",
                        attack -> attack.corrupt(attack.bucket.subList(0, 1), Fault.OTHER_FUNCTION)),
                Named.of(
                        "B−1 wrong circuits",
                        attack -> attack.corrupt(attack.bucket.subList(0, B - 1), Fault.OTHER_FUNCTION)),
                Named.of(
                        "B−1 wrong outputs of the same parity",
                        attack -> attack.corrupt(attack.bucket.subList(1, B), Fault.INVERTED)),
                Named.of("B−1 of garbage", attack -> attack.corrupt(attack.bucket.subList(1, B), Fault.GARBAGE)),
                Named.of(
                        "garbage, one good, then wrong in two ways",
                        attack -> attack.corrupt(attack.bucket.subList(0, 3), Fault.GARBAGE)
                                .corrupt(attack.bucket.subList(4, 6), Fault.INVERTED)
                                .corrupt(attack.bucket.subList(6, B), Fault.OTHER_FUNCTION)),
                Named.of("a circuit whose commitments give it another input", attack -> {
                    attack.swapCommitments(attack.bucket.get(0), 1);
                    attack.sendOtherLabel(0, 1);
                }));
    }

    @ParameterizedTest
    @MethodSource("oneGoodCircuitLeft")
    void leaveTheRightOutputWithAnHonestRunsMessagesAndWork(Consumer<Attack> strategy) {
        Attack honest = new Attack(role);
        honest.run(0).get();
        for (int input : Attack.INPUTS) {
            Attack attack = new Attack(role);
            strategy.accept(attack);
            assertThat(attack.run(input).get()).containsExactly(Attack.rightOutput(input), Attack.rightOutput(input));
            assertThat(attack.victim.messages()).isEqualTo(honest.victim.messages());
            assertThat(attack.victim.work).isEqualTo(honest.victim.work);
            assertThat(items(attack.victim.sets.get(0))).hasSize(B).doesNotHaveDuplicates();
            assertThat(common(attack)).hasSize(1);
            if (input == Attack.TRIGGERING) {
                assertThat(Set.copyOf(attack.victim.garbling.decoded.subList(0, B)))
                        .as("the fault is real")
                        .hasSizeGreaterThan(1);
            }
        }
    }

    @Test
    void theAsynchronousPsiFindsTheOneGoodCircuitToo() {
        Attack attack = new Attack(role).asynchronous();
        attack.corrupt(attack.bucket.subList(0, B - 1), Fault.OTHER_FUNCTION);
        assertThat(attack.run(Attack.TRIGGERING).get()).containsOnly(Attack.rightOutput(Attack.TRIGGERING));
    }

    /** Whether the victim aborts is the one bit that the parameters make rare. */
    @ParameterizedTest
    @CsvSource({"OTHER_FUNCTION, false", "OTHER_FUNCTION, true", "INVERTED, false", "INVERTED, true", "GARBAGE, false"})
    void aBucketOfOnlyBadCircuitsNeverGivesAWrongOutput(Fault fault, boolean asynchronous) {
        for (int input : Attack.INPUTS) {
            Attack attack = asynchronous ? new Attack(role).asynchronous() : new Attack(role);
            Outcome<List<Bits>> outcome = attack.corrupt(attack.bucket, fault).run(input);
            if (fault == Fault.OTHER_FUNCTION && input == Attack.HARMLESS) {
                assertThat(outcome.get()).containsOnly(Attack.rightOutput(input));
            } else {
                outcome.assertCaughtCheating("do not reconcile");
            }
        }
    }

    /** The control: nothing but the secrecy of the victim's values stands between these circuits and a wrong output. */
    @Test
    void aCheaterThatIsHandedTheVictimsValuesCanPickAWrongOutputButNotTwo() {
        for (int known : List.of(1, 2)) {
            Attack attack = new Attack(role);
            CompletableFuture<byte[]> victims = new CompletableFuture<>();
            attack.victim.changeSet = set -> {
                victims.complete(set);
                return set;
            };
            attack.cheater.changeSet = set -> {
                System.arraycopy(victims.join(), 0, set, (B - known) * Buffer.BLOCK, known * Buffer.BLOCK);
                return set;
            };
            attack.corrupt(attack.bucket, Fault.INVERTED);
            Outcome<List<Bits>> outcome = attack.run(0);
            if (known == 1) {
                assertThat(attack.victim.results.get(0).slice(0, Attack.BITS)).isEqualTo(Bits.ones(Attack.BITS));
            } else {
                outcome.assertCaughtCheating("do not reconcile");
                assertThat(attack.victim.results).isEmpty();
            }
        }
    }

    /** The two victims differ in their coins alone, so a value that the cheater could work out would be the same. */
    @Test
    void noValueCanBeFoundWithoutTheVictimsSecretLabels() {
        List<UUID> values = new ArrayList<>();
        List<UUID> seeds = new ArrayList<>();
        for (int victimsCoins : List.of(2, 3)) {
            Attack attack = new Attack(role, victimsCoins);
            attack.corrupt(attack.bucket.subList(0, 1), Fault.INVERTED).run(0).get();
            values.addAll(items(attack.victim.sets.get(0)).subList(0, 2));
            attack.victim.sent(Steps.LABEL_SEED).forEach(seed -> seeds.addAll(items(seed)));
        }
        assertThat(values)
                .as("of the wrong output and of the right one")
                .hasSize(4)
                .doesNotHaveDuplicates();
        assertThat(seeds).hasSize(4).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"psi/request", "psi/masked-set"})
    void theVictimsSetTravelsMasked(@ById Step step) {
        Attack attack = new Attack(role).asynchronous();
        attack.run(0).get();
        Buffer message = Buffer.copyOf(attack.victim.sent(step).get(0));
        Bits bits = Bits.read(message, 64 * B);
        Buffer set = Buffer.copyOf(attack.victim.sets.get(0));
        assertThat(IntStream.range(0, B)
                        .mapToObj(item -> Bits.of(64, t -> bits.get(t * B + item)))
                        .toList())
                .doesNotContainAnyElementsOf(IntStream.range(0, B)
                        .mapToObj(item -> Bits.read(set.item(item, Buffer.BLOCK), 64))
                        .toList());
    }

    /** Garbage that the cheater can predict must not reach the PSI, or it could ask which garbage the victim got. */
    @Test
    void garbageIsReplacedByFreshRandomValues() {
        List<List<UUID>> sets = new ArrayList<>();
        for (int coin = 0; coin < 2; coin++) {
            Attack attack = new Attack(role);
            byte[] fillers = new Coins(coin).bytes(B * Buffer.BLOCK);
            attack.victim.tap.replace(Steps.MASKED_INPUT, 0, message -> {
                attack.victim.coins.force(fillers);
                return List.of(message);
            });
            attack.corrupt(attack.bucket.subList(1, B), Fault.GARBAGE).run(0).get();
            sets.add(items(attack.victim.sets.get(0)).subList(1, B));
        }
        assertThat(sets.get(0)).doesNotContainAnyElementsOf(sets.get(1));
    }

    /** If the pads of an OT did not depend on the choice, this secret would make every item match any set. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPsiSenderWhoseOtSecretIsZeroCannotForceAnOutput(boolean asynchronous) {
        for (boolean knowsTheValue : List.of(true, false)) {
            Attack attack = asynchronous ? new Attack(role).asynchronous() : new Attack(role);
            attack.cheater.coins.force(new byte[Buffer.BLOCK]);
            AtomicBoolean secretWasZero = new AtomicBoolean();
            attack.cheater.afterKernelCall = (name, arguments) -> {
                if (name.equals("xorWhere")
                        && arguments[3].equals(128)
                        && ((Buffer) arguments[2]).contentEquals(Buffer.allocate(Buffer.BLOCK))) {
                    secretWasZero.set(true);
                }
            };
            attack.cheater.changeSet = set -> knowsTheValue ? set : new byte[set.length];

            Outcome<List<Bits>> outcome =
                    attack.corrupt(attack.bucket.subList(0, 1), Fault.INVERTED).run(Attack.TRIGGERING);

            assertThat(secretWasZero).isTrue();
            if (knowsTheValue) {
                assertThat(outcome.get()).containsOnly(Attack.rightOutput(Attack.TRIGGERING));
            } else {
                outcome.assertCaughtCheating("do not reconcile");
            }
        }
    }

    private static List<UUID> common(Attack attack) {
        return items(attack.cheater.sets.get(0)).stream()
                .filter(items(attack.victim.sets.get(0))::contains)
                .toList();
    }

    private static List<UUID> items(byte[] set) {
        return IntStream.range(0, set.length / Buffer.BLOCK)
                .mapToObj(i -> View.blockAt(set, i * Buffer.BLOCK))
                .toList();
    }
}
