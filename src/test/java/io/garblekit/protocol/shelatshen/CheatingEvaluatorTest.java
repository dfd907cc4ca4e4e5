package io.garblekit.protocol.shelatshen;

import static io.garblekit.protocol.shelatshen.Duel.TRIGGERING_Y;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.MatrixHash;
import io.garblekit.protocol.buckets.View;
import io.garblekit.testing.Wiretap;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "saving bandwidth: {0}")
@ValueSource(booleans = {false, true})
class CheatingEvaluatorTest {
    @Parameter
    boolean saves;

    @Test
    void anHonestRunHidesEveryEvaluatedOffset() {
        Duel duel = new Duel(saves);
        Duel.assertCorrect(duel.run(TRIGGERING_Y), TRIGGERING_Y);
        assertOffsetsHidden(duel);
    }

    @Test
    void aFalseOutputIsCaughtAndItsOpeningHidesTheOffsets() {
        Duel duel = new Duel(saves);
        duel.evaluator.garbling.changeVote = vote -> vote.xor(Bits.of(vote.length(), wire -> wire == 2 ? 1 : 0));
        duel.run(TRIGGERING_Y).first().assertCaughtCheating("could not prove");
        assertThat(duel.garbler.tap.stepsSent()).contains(Steps.TOKENS);
        assertOffsetsHidden(duel);
    }

    @Test
    void aNonceOtherThanTheCommittedOneIsCaught() {
        Duel duel = new Duel(saves);
        duel.evaluator.tap.flip(Steps.NONCE.commitment(), 0, 0);
        duel.run(TRIGGERING_Y).first().assertCaughtCheating("does not match its commitment");
    }

    @Test
    void aCheckedCircuitNamedAsEvaluatedIsCaught() {
        Duel duel = new Duel(saves);
        assertRefused(duel, List.of(duel.checked(), duel.evaluated()), "without its tag");
    }

    @Test
    void aSetOfAnotherSizeIsCaught() {
        Duel duel = new Duel(saves);
        assertRefused(duel, List.of(duel.evaluated()), "wrong number");
    }

    @Test
    void theGarblersOutputTravelsUnderAPad() {
        Duel duel = new Duel(saves);
        Bits output = duel.run(TRIGGERING_Y).first().get();
        assertThat(duel.evaluator.garbling.votes)
                .hasSize(45)
                .noneMatch(vote -> vote.slice(0, output.length()).equals(output));
    }

    @Test
    void tokensAreOpenedOnlyAfterTheEvaluatorHasCommitted() {
        Duel duel = new Duel(saves);
        Duel.assertCorrect(duel.run(TRIGGERING_Y), TRIGGERING_Y);
        List<Step> steps = duel.garbler.tap.transcript().stream()
                .map(Wiretap.Message::step)
                .toList();
        assertThat(steps.indexOf(Steps.NONCE.commitment()))
                .isBetween(steps.indexOf(Steps.NONCES), steps.indexOf(Steps.TOKENS));
    }

    /** A checked circuit shows its pads, so they must serve no other. */
    @Test
    void noTwoTransfersShareAPad() {
        Duel duel = new Duel(saves);
        Duel.assertCorrect(duel.run(TRIGGERING_Y), TRIGGERING_Y);
        int at = duel.design.garblerBits() * Buffer.BLOCK;
        Stream<Bits> pads = IntStream.range(0, duel.design.circuits())
                .mapToObj(circuit -> blockOf(duel.garbler.sent(Steps.EVALUATORS_INPUT, circuit), 0)
                        .xor(blockOf(duel.garbler.garbling.zeros.get(circuit), at)));
        assertThat(pads).doesNotHaveDuplicates();
    }

    /** The evaluator sees H·x̄ and Γ, and for a checked circuit it has both labels of every wire. */
    @Test
    void freshBitsHideTheGarblersInputInItsHashAndInGamma() {
        Duel duel = new Duel(saves);
        Duel.assertCorrect(duel.run(TRIGGERING_Y), TRIGGERING_Y);
        Bits extended = duel.garbler.garbling.encoded.get(0);
        int ones = IntStream.range(extended.length() - MatrixHash.HIDING_BITS, extended.length())
                .map(extended::get)
                .sum();
        assertThat(ones).isBetween(100, 163);
        // The same seeds and input under another draw of the salts.
        Duel other = new Duel(saves);
        other.garbler.coins.force(new byte[duel.design.circuits() * Buffer.BLOCK]);
        Duel.assertCorrect(other.run(TRIGGERING_Y), TRIGGERING_Y);
        byte[] first = duel.garbler.sent(Steps.INPUT_COMMITMENTS, 9);
        byte[] second = other.garbler.sent(Steps.INPUT_COMMITMENTS, 9);
        assertThat(Arrays.mismatch(first, second)).isBetween(Copy.SEEDED_BYTES, Copy.SEEDED_BYTES + 2);
    }

    private static Bits blockOf(byte[] bytes, int offset) {
        return Bits.read(Buffer.copyOf(bytes).slice(offset, Buffer.BLOCK), 128);
    }

    private static void assertRefused(Duel duel, List<Integer> toggled, String check) {
        int members = duel.cut.evaluated().size() * Buffer.BLOCK;
        duel.evaluator.tap.edit(
                Steps.EVALUATED,
                0,
                bytes -> toggled.forEach(circuit -> bytes[members + circuit / 8] ^= (byte) (1 << (circuit % 8))));
        duel.run(TRIGGERING_Y).first().assertCaughtCheating(check);
        List<Step> sent = duel.garbler.tap.stepsSent();
        assertThat(sent.get(sent.size() - 1)).isEqualTo(Steps.DECODING);
    }

    private static void assertOffsetsHidden(Duel duel) {
        View view = new View(duel.evaluator.tap);
        duel.evaluator.garbling.labels.forEach(view::add);
        Map<Integer, byte[]> deltas = duel.garbler.garbling.deltas;
        assertThat(duel.cut.evaluated()).noneMatch(circuit -> view.hasTwoThatDifferBy(deltas.get(circuit)));
        // The search does find an offset that is there.
        view.add(deltas.get(duel.evaluated()));
        assertThat(view.hasTwoThatDifferBy(deltas.get(duel.evaluated()))).isTrue();
    }
}
