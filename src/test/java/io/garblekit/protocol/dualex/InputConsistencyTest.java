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

    private static final int ENTRY = Duel.BUCKET * Buffer.BLOCK;

    @Parameter
    int role;

    @Test
    void aFalseDifferenceDecryptsThatWireInNoCircuit() {
        Duel duel = lyingAboutTheSecondCircuit();
        AtomicReference<byte[]> decrypted = new AtomicReference<>();
        afterDecrypting(duel, labels -> decrypted.set(labels.toArray()));

        assertThat(duel.run(Duel.TRIGGERING).failure()).isInstanceOf(PeerException.class);

        byte[] ciphertexts = received(duel).orElseThrow().bytes();
        for (int j = 0; j < Duel.BUCKET; j++) {
            assertThat(bothLabels(duel, j, WIRE + 1))
                    .as("an honest wire")
                    .contains(entry(decrypted.get(), j, WIRE + 1));
            // Its pad, on the message that it chose and on the other.
            byte[] other = decrypted.get().clone();
            for (int at = 0; at < other.length; at++) {
                other[at] ^= (byte) (ciphertexts[at] ^ ciphertexts[other.length + at]);
            }
            assertThat(bothLabels(duel, j, WIRE))
                    .doesNotContain(entry(decrypted.get(), j, WIRE), entry(other, j, WIRE));
        }
    }

    /** The cheater is handed the labels that it lacks, so that it can go on. Its lie gives one circuit another input. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFalseDifferenceNeverGivesAWrongOutput(boolean opensTheMatchingPosition) {
        for (int input : Duel.INPUTS) {
            Duel duel = lyingAboutTheSecondCircuit();
            afterDecrypting(duel, labels -> handOver(duel, labels));
            if (opensTheMatchingPosition) {
                duel.sendOtherLabel(1, WIRE);
                assertThat(duel.run(input).get()).containsOnly(Duel.rightOutput(input));
                assertThat(duel.victim.garbling.decoded.get(1).slice(0, Duel.BITS))
                        .isEqualTo(Duel.bits((Duel.CHEATERS_INPUT ^ 2) & input));
            } else {
                duel.run(input).assertCaughtCheating("input label is not the committed one");
            }
        }
    }

    @Test
    void whetherASpoiledOtIsNoticedDependsOnTheCoinsAndNotOnTheInput() {
        Set<Boolean> seen = new HashSet<>();
        for (int seed = 2; seed < 8; seed++) {
            Set<Boolean> aborted = new HashSet<>();
            for (int input : List.of(0, 0xffff)) {
                Duel duel = new Duel(role, seed);
                duel.cheater.tap.flip(Steps.AGGREGATED_OT, 0, 0);
                Outcome<List<Bits>> outcome = duel.run(input);
                aborted.add(outcome.failure() != null);
                if (outcome.failure() == null) {
                    assertThat(outcome.get()).containsOnly(Duel.rightOutput(input));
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
        Duel duel = new Duel(role);
        duel.run(Duel.TRIGGERING).get();
        View view = new View(duel.cheater.tap, duel.cheater.garbling, duel.victim.garbling);
        List<Copy> evaluated = IntStream.range(0, Duel.EXECUTIONS)
                .mapToObj(duel.selection::bucket)
                .flatMap(bucket -> bucket.peers().stream())
                .toList();
        assertThat(evaluated)
                .noneMatch(copy -> view.hasTwoThatDifferBy(duel.victim.garbling.deltas.get(copy.toString())));
    }

    @Test
    void eachPartyGetsThePadThatEnteredBothCircuits() {
        Duel duel = new Duel(role);
        duel.run(0).get();
        int outputBits = Duel.BITS + Duel.PAD_BITS;
        Set<Bits> pads = new HashSet<>();
        for (int i = 0; i < Duel.EXECUTIONS; i++) {
            Bits own = duel.victim.results.get(i).slice(outputBits, Duel.PAD_BITS);
            Bits peers = duel.cheater.results.get(i).slice(outputBits, Duel.PAD_BITS);
            assertThat(duel.victim.results.get(i).slice(Duel.BITS, Duel.PAD_BITS))
                    .isEqualTo(own.xor(peers));
            pads.addAll(List.of(own, peers));
        }
        assertThat(pads).hasSizeGreaterThan(2);
    }

    private Duel lyingAboutTheSecondCircuit() {
        Duel duel = new Duel(role);
        duel.cheater.tap.edit(Steps.DIFFERENCES, 0, differences -> differences[0] ^= 1 << WIRE);
        return duel;
    }

    /** Shows the cheater's labels of the first bucket, just after it has taken its pads off. */
    private static void afterDecrypting(Duel duel, Consumer<Buffer> action) {
        AtomicBoolean done = new AtomicBoolean();
        duel.cheater.afterKernelCall = (name, arguments) -> {
            if (name.equals("hashRows") && received(duel).isPresent() && !done.getAndSet(true)) {
                action.accept((Buffer) arguments[4]);
            }
        };
    }

    private static Optional<Wiretap.Message> received(Duel duel) {
        return duel.cheater.tap.transcript().stream()
                .filter(message -> !message.sent() && message.is(Steps.AGGREGATED_OT))
                .findFirst();
    }

    private static void handOver(Duel duel, Buffer labels) {
        int transfers = duel.bucket.get(0).shape().inputs().encodedBits();
        int choice = duel.cheater.choices.get(0).get(duel.bucket.get(0).index() * transfers + WIRE);
        for (int j = 0; j < Duel.BUCKET; j++) {
            labels.put(WIRE * ENTRY + j * Buffer.BLOCK, label(duel, j, WIRE, choice));
        }
    }

    private static List<UUID> bothLabels(Duel duel, int j, int wire) {
        return List.of(View.blockAt(label(duel, j, wire, 0), 0), View.blockAt(label(duel, j, wire, 1), 0));
    }

    /** A label of an encoded wire in the victim's circuit j. */
    private static byte[] label(Duel duel, int j, int wire, int value) {
        Copy copy = duel.selection.bucket(0).peers().get(j);
        int at = (2 * Duel.BITS + Duel.PAD_BITS + wire) * Buffer.BLOCK;
        byte[] label = Arrays.copyOfRange(duel.victim.garbling.zeros.get(copy.toString()), at, at + Buffer.BLOCK);
        if (value == 1) {
            duel.victim.garbling.flipLabel(copy, label, 0);
        }
        return label;
    }

    private static UUID entry(byte[] labels, int j, int wire) {
        return View.blockAt(labels, wire * ENTRY + j * Buffer.BLOCK);
    }
}
