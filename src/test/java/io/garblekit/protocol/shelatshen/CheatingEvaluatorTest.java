package io.garblekit.protocol.shelatshen;

import static io.garblekit.protocol.shelatshen.Attack.TRIGGERING_Y;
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
        Attack attack = new Attack(saves);
        Attack.assertCorrect(attack.run(TRIGGERING_Y), TRIGGERING_Y);
        assertOffsetsHidden(attack);
    }

    @Test
    void aFalseOutputIsCaughtAndItsOpeningHidesTheOffsets() {
        Attack attack = new Attack(saves);
        attack.evaluator.garbling.changeVote = vote -> vote.xor(Bits.of(vote.length(), wire -> wire == 2 ? 1 : 0));
        attack.run(TRIGGERING_Y).first().assertCaughtCheating("could not prove");
        assertThat(attack.garbler.tap.stepsSent()).contains(Steps.TOKENS);
        assertOffsetsHidden(attack);
    }

    @Test
    void aNonceOtherThanTheCommittedOneIsCaught() {
        Attack attack = new Attack(saves);
        attack.evaluator.tap.flip(Steps.NONCE.commitment(), 0, 0);
        attack.run(TRIGGERING_Y).first().assertCaughtCheating("does not match its commitment");
    }

    @Test
    void aCheckedCircuitNamedAsEvaluatedIsCaught() {
        Attack attack = new Attack(saves);
        assertRefused(attack, List.of(attack.checked(), attack.evaluated()), "without its tag");
    }

    @Test
    void aSetOfAnotherSizeIsCaught() {
        Attack attack = new Attack(saves);
        assertRefused(attack, List.of(attack.evaluated()), "wrong number");
    }

    @Test
    void theGarblersOutputTravelsUnderAPad() {
        Attack attack = new Attack(saves);
        Bits output = attack.run(TRIGGERING_Y).first().get();
        assertThat(attack.evaluator.garbling.votes)
                .hasSize(45)
                .noneMatch(vote -> vote.slice(0, output.length()).equals(output));
    }

    @Test
    void tokensAreOpenedOnlyAfterTheEvaluatorHasCommitted() {
        Attack attack = new Attack(saves);
        Attack.assertCorrect(attack.run(TRIGGERING_Y), TRIGGERING_Y);
        List<Step> steps = attack.garbler.tap.transcript().stream()
                .map(Wiretap.Message::step)
                .toList();
        assertThat(steps.indexOf(Steps.NONCE.commitment()))
                .isBetween(steps.indexOf(Steps.NONCES), steps.indexOf(Steps.TOKENS));
    }

    /** A checked circuit shows its pads, so they must serve no other. */
    @Test
    void noTwoTransfersShareAPad() {
        Attack attack = new Attack(saves);
        Attack.assertCorrect(attack.run(TRIGGERING_Y), TRIGGERING_Y);
        int at = attack.layout.garblerBits() * Buffer.BLOCK;
        Stream<Bits> pads = IntStream.range(0, attack.layout.circuits())
                .mapToObj(circuit -> blockOf(
                                attack.garbler.sent(Steps.EVALUATORS_INPUT).get(circuit), 0)
                        .xor(blockOf(attack.garbler.garbling.zeros.get(circuit), at)));
        assertThat(pads).doesNotHaveDuplicates();
    }

    /** The evaluator sees H·x̄ and Γ, and for a checked circuit it has both labels of every wire. */
    @Test
    void freshBitsHideTheGarblersInputInItsHashAndInGamma() {
        Attack attack = new Attack(saves);
        Attack.assertCorrect(attack.run(TRIGGERING_Y), TRIGGERING_Y);
        Bits extended = attack.garbler.garbling.encoded.get(0);
        int ones = IntStream.range(extended.length() - MatrixHash.HIDING_BITS, extended.length())
                .map(extended::get)
                .sum();
        assertThat(ones).isBetween(100, 163);
        // The same seeds and input under another draw of the salts.
        Attack other = new Attack(saves);
        other.garbler.coins.force(new byte[attack.layout.circuits() * Buffer.BLOCK]);
        Attack.assertCorrect(other.run(TRIGGERING_Y), TRIGGERING_Y);
        byte[] first = attack.garbler.sent(Steps.INPUT_COMMITMENTS).get(9);
        byte[] second = other.garbler.sent(Steps.INPUT_COMMITMENTS).get(9);
        assertThat(Arrays.mismatch(first, second)).isBetween(Copy.SEEDED_BYTES, Copy.SEEDED_BYTES + 2);
    }

    private static Bits blockOf(byte[] bytes, int offset) {
        return Bits.read(Buffer.copyOf(bytes).slice(offset, Buffer.BLOCK), 128);
    }

    private static void assertRefused(Attack attack, List<Integer> toggled, String check) {
        int members = attack.cut.evaluated().size() * Buffer.BLOCK;
        attack.evaluator.tap.edit(
                Steps.EVALUATED,
                0,
                bytes -> toggled.forEach(circuit -> bytes[members + circuit / 8] ^= (byte) (1 << (circuit % 8))));
        attack.run(TRIGGERING_Y).first().assertCaughtCheating(check);
        List<Step> sent = attack.garbler.tap.stepsSent();
        assertThat(sent.get(sent.size() - 1)).isEqualTo(Steps.DECODING);
    }

    private static void assertOffsetsHidden(Attack attack) {
        View view = new View(attack.evaluator.tap);
        attack.evaluator.garbling.labels.forEach(view::add);
        Map<Integer, byte[]> deltas = attack.garbler.garbling.deltas;
        assertThat(attack.cut.evaluated()).noneMatch(circuit -> view.hasTwoThatDifferBy(deltas.get(circuit)));
        // The search does find an offset that is there.
        view.add(deltas.get(attack.evaluated()));
        assertThat(view.hasTwoThatDifferBy(deltas.get(attack.evaluated()))).isTrue();
    }
}
