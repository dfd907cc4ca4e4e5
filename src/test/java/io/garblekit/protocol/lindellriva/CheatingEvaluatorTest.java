package io.garblekit.protocol.lindellriva;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.View;
import io.garblekit.protocol.common.Serials;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Coins;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheatingEvaluatorTest {
    private static final Step CUT_OPENING = BundleSteps.CUT.opening();

    private final Attack attack = new Attack();

    @Test
    void anotherCutThanTheCommittedOneOpensNoSeed() {
        attack.evaluator.tap.flip(CUT_OPENING, 0, -1);
        attack.run(0).first().assertCaughtCheating("opening of the cut does not match");
        assertThat(attack.garbler.tap.stepsSent()).doesNotContain(BundleSteps.SEEDS);
    }

    @Test
    void aCutThatListsOneCircuitAsCheckedAndEvaluatedOpensNoSeed() {
        byte[] circuitZeroEverywhere =
                new byte[Integer.BYTES * attack.batch.sizes().main().circuits()];
        attack.evaluator.tap.replace(CUT_OPENING, 0, opening -> List.of(opening.with(circuitZeroEverywhere)));
        attack.run(0).first().assertCaughtCheating("bytes for 'opening of the cut'");
        assertThat(attack.garbler.tap.stepsSent()).doesNotContain(BundleSteps.SEEDS);
    }

    @Test
    void anotherChallengeThanTheCommittedOneOpensNoHalf() {
        attack.evaluator.tap.flip(Steps.CHALLENGE.opening(), 0, -1);
        attack.run(0).first().assertCaughtCheating("opening of the challenge does not match");
        assertThat(attack.garbler.tap.stepsSent()).doesNotContain(Steps.SPLIT_OPENING);
    }

    @Test
    void inconsistentOtColumnsGetNoLabel() {
        attack.evaluator.tap.edit(
                step("ot-extension/columns"), 0, columns -> Arrays.fill(columns, 0, columns.length / 2, (byte) 0));
        attack.run(0).first().assertCaughtCheating("inconsistent choices");
        assertThat(attack.garbler.tap.stepsSent()).doesNotContain(step("ot/messages"));
    }

    @Test
    void aSpentRecordIsNotAnsweredAgain() {
        attack.evaluator.tap.edit(Serials.STEP, 1, serial -> Arrays.fill(serial, (byte) 0));
        attack.run(0).first().assertCaughtCheating("spent");
        assertThat(attack.garbler.messages())
                .filteredOn(message -> message.contains(Steps.POSITIONS.description()))
                .hasSize(1);
    }

    @Test
    void withoutTheGuessDIsNeverSent() {
        attack.timeout = Duration.ofSeconds(5);
        attack.evaluator.tap.fallSilentAt(Steps.GUESS_CORRECTION, 0);
        assertThat(attack.run(0).first().failure())
                .isInstanceOf(PeerException.class)
                .hasMessageContaining(Steps.GUESS_CORRECTION.description());
        assertThat(attack.garbler.tap.stepsSent())
                .contains(Steps.SECRET_HASH)
                .doesNotContain(Steps.SECRET, Steps.TOKENS);
    }

    /** A guess that is right in all 128 bits is the control. */
    @ParameterizedTest
    @CsvSource({"0, 0", "41, 0", "127, 0", "-1, " + Attack.X})
    void aGuessThatIsOneBitOffGetsOnlyZeros(int wrongBit, int revealed) {
        byte[] secret = new Coins(7).bytes(16);
        byte[] guess = secret.clone();
        if (wrongBit >= 0) {
            guess[wrongBit / 8] ^= (byte) (1 << (wrongBit % 8));
        }
        attack.garbler.beforeOnline = () -> attack.garbler.coins.force(secret);
        attack.evaluator.beforeOnline = () -> attack.evaluator.coins.force(guess);
        attack.run(0).second().get();
        assertThat(attack.evaluator.garbling.decoded.subList(
                        attack.bucket.main().size(), attack.bucket.chain().size()))
                .containsOnly(Attack.bits(revealed));
    }

    @Test
    void noTwoValuesInTheViewGiveAnEvaluatedCircuitsDelta() {
        attack.run(Attack.TRIGGERING_Y).second().get();
        View view = new View(attack.evaluator.tap, attack.evaluator.garbling, attack.garbler.garbling);
        List<byte[]> deltas = Stream.concat(attack.bucket.chain().stream(), attack.selection.bucket(1).chain().stream())
                .map(copy -> attack.garbler.garbling.deltas.get(copy.toString()))
                .toList();
        assertThat(deltas).noneMatch(view::hasTwoThatDifferBy);

        byte[] leaked = attack.evaluator.garbling.labels.get(0).clone();
        attack.garbler.garbling.flipLabel(attack.bucket.main().get(0), leaked, 0);
        view.add(leaked);
        assertThat(view.hasTwoThatDifferBy(deltas.get(0)))
                .as("one leaked label is noticed")
                .isTrue();
    }

    @Test
    void tablesTravelMaskedAndEachExecutionHasItsOwnD() {
        attack.run(0).second().get();
        Set<UUID> tables = new HashSet<>();
        attack.garbler.garbling.tables.forEach(bytes -> tables.add(View.blockAt(bytes, 0)));
        assertThat(firstBlocks(BundleSteps.TABLES))
                .hasSize(attack.garbler.garbling.tables.size())
                .noneMatch(tables::contains);
        assertThat(firstBlocks(Steps.SECRET)).hasSize(2).doesNotHaveDuplicates();
    }

    private Stream<UUID> firstBlocks(Step step) {
        return attack.garbler.tap.transcript().stream()
                .filter(message -> message.is(step))
                .map(message -> View.blockAt(message.bytes(), 0));
    }
}
