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
    private static final int B = Duel.BUCKET;

    @Parameter
    int role;

    static Stream<Named<Consumer<Duel>>> oneGoodCircuitLeft() {
        return Stream.of(
                Named.of("one wrong circuit", duel -> duel.corrupt(duel.bucket.subList(0, 1), Fault.OTHER_FUNCTION)),
                Named.of(
                        "B−1 wrong circuits",
                        duel -> duel.corrupt(duel.bucket.subList(0, B - 1), Fault.OTHER_FUNCTION)),
                Named.of(
                        "B−1 wrong outputs of the same parity",
                        duel -> duel.corrupt(duel.bucket.subList(1, B), Fault.INVERTED)),
                Named.of("B−1 of garbage", duel -> duel.corrupt(duel.bucket.subList(1, B), Fault.GARBAGE)),
                Named.of(
                        "garbage, one good, then wrong in two ways",
                        duel -> duel.corrupt(duel.bucket.subList(0, 3), Fault.GARBAGE)
                                .corrupt(duel.bucket.subList(4, 6), Fault.INVERTED)
                                .corrupt(duel.bucket.subList(6, B), Fault.OTHER_FUNCTION)),
                Named.of("a circuit whose commitments give it another input", duel -> {
                    duel.swapCommitments(duel.bucket.get(0), 1);
                    duel.sendOtherLabel(0, 1);
                }));
    }

    @ParameterizedTest
    @MethodSource("oneGoodCircuitLeft")
    void leaveTheRightOutputWithAnHonestRunsMessagesAndWork(Consumer<Duel> strategy) {
        Duel honest = new Duel(role);
        honest.run(0).get();
        for (int input : Duel.INPUTS) {
            Duel duel = new Duel(role);
            strategy.accept(duel);
            assertThat(duel.run(input).get()).containsExactly(Duel.rightOutput(input), Duel.rightOutput(input));
            assertThat(duel.victim.messages()).isEqualTo(honest.victim.messages());
            assertThat(duel.victim.work).isEqualTo(honest.victim.work);
            assertThat(items(duel.victim.sets.get(0))).hasSize(B).doesNotHaveDuplicates();
            assertThat(common(duel)).hasSize(1);
            if (input == Duel.TRIGGERING) {
                assertThat(Set.copyOf(duel.victim.garbling.decoded.subList(0, B)))
                        .as("the fault is real")
                        .hasSizeGreaterThan(1);
            }
        }
    }

    @Test
    void theAsynchronousPsiFindsTheOneGoodCircuitToo() {
        Duel duel = new Duel(role).asynchronous();
        duel.corrupt(duel.bucket.subList(0, B - 1), Fault.OTHER_FUNCTION);
        assertThat(duel.run(Duel.TRIGGERING).get()).containsOnly(Duel.rightOutput(Duel.TRIGGERING));
    }

    /** Whether the victim aborts is the one bit that the parameters make rare. */
    @ParameterizedTest
    @CsvSource({"OTHER_FUNCTION, false", "OTHER_FUNCTION, true", "INVERTED, false", "INVERTED, true", "GARBAGE, false"})
    void aBucketOfOnlyBadCircuitsNeverGivesAWrongOutput(Fault fault, boolean asynchronous) {
        for (int input : Duel.INPUTS) {
            Duel duel = asynchronous ? new Duel(role).asynchronous() : new Duel(role);
            Outcome<List<Bits>> outcome = duel.corrupt(duel.bucket, fault).run(input);
            if (fault == Fault.OTHER_FUNCTION && input == Duel.HARMLESS) {
                assertThat(outcome.get()).containsOnly(Duel.rightOutput(input));
            } else {
                outcome.assertCaughtCheating("do not reconcile");
            }
        }
    }

    /** The control: nothing but the secrecy of the victim's values stands between these circuits and a wrong output. */
    @Test
    void aCheaterThatIsHandedTheVictimsValuesCanPickAWrongOutputButNotTwo() {
        for (int known : List.of(1, 2)) {
            Duel duel = new Duel(role);
            CompletableFuture<byte[]> victims = new CompletableFuture<>();
            duel.victim.changeSet = set -> {
                victims.complete(set);
                return set;
            };
            duel.cheater.changeSet = set -> {
                System.arraycopy(victims.join(), 0, set, (B - known) * Buffer.BLOCK, known * Buffer.BLOCK);
                return set;
            };
            duel.corrupt(duel.bucket, Fault.INVERTED);
            Outcome<List<Bits>> outcome = duel.run(0);
            if (known == 1) {
                assertThat(duel.victim.results.get(0).slice(0, Duel.BITS)).isEqualTo(Bits.ones(Duel.BITS));
            } else {
                outcome.assertCaughtCheating("do not reconcile");
                assertThat(duel.victim.results).isEmpty();
            }
        }
    }

    /** The two victims differ in their coins alone, so a value that the cheater could work out would be the same. */
    @Test
    void noValueCanBeFoundWithoutTheVictimsSecretLabels() {
        List<UUID> values = new ArrayList<>();
        List<UUID> seeds = new ArrayList<>();
        for (int victimsCoins : List.of(2, 3)) {
            Duel duel = new Duel(role, victimsCoins);
            duel.corrupt(duel.bucket.subList(0, 1), Fault.INVERTED).run(0).get();
            values.addAll(items(duel.victim.sets.get(0)).subList(0, 2));
            duel.victim.sent(Steps.LABEL_SEED).forEach(seed -> seeds.addAll(items(seed)));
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
        Duel duel = new Duel(role).asynchronous();
        duel.run(0).get();
        Buffer message = Buffer.copyOf(duel.victim.sent(step).get(0));
        Bits bits = Bits.read(message, 64 * B);
        Buffer set = Buffer.copyOf(duel.victim.sets.get(0));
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
            Duel duel = new Duel(role);
            byte[] fillers = new Coins(coin).bytes(B * Buffer.BLOCK);
            duel.victim.tap.replace(Steps.MASKED_INPUT, 0, message -> {
                duel.victim.coins.force(fillers);
                return List.of(message);
            });
            duel.corrupt(duel.bucket.subList(1, B), Fault.GARBAGE).run(0).get();
            sets.add(items(duel.victim.sets.get(0)).subList(1, B));
        }
        assertThat(sets.get(0)).doesNotContainAnyElementsOf(sets.get(1));
    }

    /** If the pads of an OT did not depend on the choice, this secret would make every item match any set. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPsiSenderWhoseOtSecretIsZeroCannotForceAnOutput(boolean asynchronous) {
        for (boolean knowsTheValue : List.of(true, false)) {
            Duel duel = asynchronous ? new Duel(role).asynchronous() : new Duel(role);
            duel.cheater.coins.force(new byte[Buffer.BLOCK]);
            AtomicBoolean secretWasZero = new AtomicBoolean();
            duel.cheater.afterKernelCall = (name, arguments) -> {
                if (name.equals("xorWhere")
                        && arguments[3].equals(128)
                        && ((Buffer) arguments[2]).contentEquals(Buffer.allocate(Buffer.BLOCK))) {
                    secretWasZero.set(true);
                }
            };
            duel.cheater.changeSet = set -> knowsTheValue ? set : new byte[set.length];

            Outcome<List<Bits>> outcome =
                    duel.corrupt(duel.bucket.subList(0, 1), Fault.INVERTED).run(Duel.TRIGGERING);

            assertThat(secretWasZero).isTrue();
            if (knowsTheValue) {
                assertThat(outcome.get()).containsOnly(Duel.rightOutput(Duel.TRIGGERING));
            } else {
                outcome.assertCaughtCheating("do not reconcile");
            }
        }
    }

    private static List<UUID> common(Duel duel) {
        return items(duel.cheater.sets.get(0)).stream()
                .filter(items(duel.victim.sets.get(0))::contains)
                .toList();
    }

    private static List<UUID> items(byte[] set) {
        return IntStream.range(0, set.length / Buffer.BLOCK)
                .mapToObj(i -> View.blockAt(set, i * Buffer.BLOCK))
                .toList();
    }
}
