package io.garblekit.protocol.dualex;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.View;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Wiretap;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The aggregated OTs, and what a party can learn through them, in both roles. */
@ParameterizedClass(name = "role {0} cheats")
@ValueSource(ints = {0, 1})
class InputConsistencyTest {
    /** The first encoded bits each feed the input bit of the same number, and no other. */
    private static final int WIRE = 1;

    private static final int ENTRY = Attack.BUCKET * Buffer.BLOCK;

    @Parameter
    int role;

    @Test
    void aFalseDifferenceDecryptsThatWireInNoCircuit() {
        Attack attack = lyingAboutTheSecondCircuit();
        AtomicReference<byte[]> decrypted = new AtomicReference<>();
        afterDecrypting(attack, labels -> decrypted.set(labels.toArray()));

        assertThat(attack.run(Attack.TRIGGERING).failure()).isInstanceOf(PeerException.class);

        byte[] ciphertexts = received(attack).orElseThrow().bytes();
        for (int j = 0; j < Attack.BUCKET; j++) {
            assertThat(bothLabels(attack, j, WIRE + 1))
                    .as("an honest wire")
                    .contains(entry(decrypted.get(), j, WIRE + 1));
            // Its pad, on the message that it chose and on the other.
            byte[] other = decrypted.get().clone();
            for (int at = 0; at < other.length; at++) {
                other[at] ^= (byte) (ciphertexts[at] ^ ciphertexts[other.length + at]);
            }
            assertThat(bothLabels(attack, j, WIRE))
                    .doesNotContain(entry(decrypted.get(), j, WIRE), entry(other, j, WIRE));
        }
    }

    /** The cheater is handed the labels that it lacks, so that it can go on. Its lie gives one circuit another input. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFalseDifferenceNeverGivesAWrongOutput(boolean opensTheMatchingPosition) {
        for (int input : Attack.INPUTS) {
            Attack attack = lyingAboutTheSecondCircuit();
            afterDecrypting(attack, labels -> handOver(attack, labels));
            if (opensTheMatchingPosition) {
                attack.sendOtherLabel(1, WIRE);
                assertThat(attack.run(input).get()).containsOnly(Attack.rightOutput(input));
                assertThat(attack.victim.garbling.decoded.get(1).slice(0, Attack.BITS))
                        .isEqualTo(Attack.bits((Attack.CHEATERS_INPUT ^ 2) & input));
            } else {
                attack.run(input).assertCaughtCheating("input label is not the committed one");
            }
        }
    }

    @Test
    void whetherASpoiledOtIsNoticedDependsOnTheCoinsAndNotOnTheInput() {
        Set<Boolean> seen = new HashSet<>();
        for (int seed = 2; seed < 8; seed++) {
            Set<Boolean> aborted = new HashSet<>();
            for (int input : List.of(0, 0xffff)) {
                Attack attack = new Attack(role, seed);
                attack.cheater.tap.flip(Steps.AGGREGATED_OT, 0, 0);
                Outcome<List<Bits>> outcome = attack.run(input);
                aborted.add(outcome.failure() != null);
                if (outcome.failure() == null) {
                    assertThat(outcome.get()).containsOnly(Attack.rightOutput(input));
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
    void noTwoValuesInTheViewGiveAnEvaluatedCircuitsDelta() {
        Attack attack = new Attack(role);
        attack.run(Attack.TRIGGERING).get();
        View view = new View(attack.cheater.tap, attack.cheater.garbling, attack.victim.garbling);
        List<Copy> evaluated = IntStream.range(0, Attack.EXECUTIONS)
                .mapToObj(attack.selection::bucket)
                .flatMap(bucket -> bucket.peers().stream())
                .toList();
        assertThat(evaluated)
                .noneMatch(copy -> view.hasTwoThatDifferBy(attack.victim.garbling.deltas.get(copy.toString())));
    }

    @Test
    void eachPartyGetsThePadThatEnteredBothCircuits() {
        Attack attack = new Attack(role);
        attack.run(0).get();
        int outputBits = Attack.BITS + Attack.PAD_BITS;
        Set<Bits> pads = new HashSet<>();
        for (int i = 0; i < Attack.EXECUTIONS; i++) {
            Bits own = attack.victim.results.get(i).slice(outputBits, Attack.PAD_BITS);
            Bits peers = attack.cheater.results.get(i).slice(outputBits, Attack.PAD_BITS);
            assertThat(attack.victim.results.get(i).slice(Attack.BITS, Attack.PAD_BITS))
                    .isEqualTo(own.xor(peers));
            pads.addAll(List.of(own, peers));
        }
        assertThat(pads).hasSizeGreaterThan(2);
    }

    private Attack lyingAboutTheSecondCircuit() {
        Attack attack = new Attack(role);
        attack.cheater.tap.edit(Steps.DIFFERENCES, 0, differences -> differences[0] ^= 1 << WIRE);
        return attack;
    }

    /** Shows the cheater's labels of the first bucket, just after it has taken its pads off. */
    private static void afterDecrypting(Attack attack, Consumer<Buffer> action) {
        AtomicBoolean done = new AtomicBoolean();
        attack.cheater.afterKernelCall = (name, arguments) -> {
            if (name.equals("hashRows") && received(attack).isPresent() && !done.getAndSet(true)) {
                action.accept((Buffer) arguments[4]);
            }
        };
    }

    private static Optional<Wiretap.Message> received(Attack attack) {
        return attack.cheater.tap.transcript().stream()
                .filter(message -> !message.sent() && message.is(Steps.AGGREGATED_OT))
                .findFirst();
    }

    private static void handOver(Attack attack, Buffer labels) {
        int transfers = attack.bucket.get(0).shape().inputs().encodedBits();
        int choice = attack.cheater.choices.get(0).get(attack.bucket.get(0).index() * transfers + WIRE);
        for (int j = 0; j < Attack.BUCKET; j++) {
            labels.put(WIRE * ENTRY + j * Buffer.BLOCK, label(attack, j, WIRE, choice));
        }
    }

    private static List<UUID> bothLabels(Attack attack, int j, int wire) {
        return List.of(View.blockAt(label(attack, j, wire, 0), 0), View.blockAt(label(attack, j, wire, 1), 0));
    }

    /** A label of an encoded wire in the victim's circuit j. */
    private static byte[] label(Attack attack, int j, int wire, int value) {
        Copy copy = attack.selection.bucket(0).peers().get(j);
        int at = (2 * Attack.BITS + Attack.PAD_BITS + wire) * Buffer.BLOCK;
        byte[] label = Arrays.copyOfRange(attack.victim.garbling.zeros.get(copy.toString()), at, at + Buffer.BLOCK);
        if (value == 1) {
            attack.victim.garbling.flipLabel(copy, label, 0);
        }
        return label;
    }

    private static UUID entry(byte[] labels, int j, int wire) {
        return View.blockAt(labels, wire * ENTRY + j * Buffer.BLOCK);
    }
}
