package io.garblekit.protocol.threeparty;

import static io.garblekit.protocol.threeparty.Attack.EVALUATOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.View;
import io.garblekit.protocol.common.TableMask;
import io.garblekit.protocol.threeparty.Attack.Mode;
import io.garblekit.security.PeerException;
import io.garblekit.testing.DeclaredSteps.ById;
import io.garblekit.testing.Wiretap;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrecomputationTest {
    private final Attack attack = new Attack(Mode.PRECOMPUTED);

    @ParameterizedTest
    @CsvSource({
        "0, mrz15/key-part, does not match its commitment",
        "1, mrz15/key-part, does not match its commitment",
        "0, mrz15/key-commitments, the garblers differ",
        "1, mrz15/key-commitments, the garblers differ",
        "0, mrz15/early-openings, first garbler did not open",
        "1, mrz15/early-openings, second garbler did not open",
        "0, mrz15/fixed-wires, bytes for 'masked openings",
        "1, mrz15/fixed-wires, bytes for 'masked openings"
    })
    void everyMessageOfItsOwnIsChecked(int cheater, @ById Step step, String check) {
        attack.tap(cheater, EVALUATOR).flip(step, 0, 0);
        attack.run().get(EVALUATOR).assertCaughtCheating(check);
    }

    /** Otherwise only the garbler that was asked would remember the record, and a restore would make it forget. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anEvaluatorThatAsksOneGarblerAloneGetsNoOpening(int asked) {
        attack.match.timeout = Duration.ofSeconds(2);
        attack.tap(EVALUATOR, 1 - asked).fallSilentAt(Steps.SHARES, 0);
        assertThat(attack.run().get(asked).failure()).isInstanceOf(PeerException.class);
        assertThat(attack.tap(asked, 1 - asked).stepsSent()).contains(Steps.SPENT);
        assertThat(attack.tap(asked, EVALUATOR).stepsSent()).doesNotContain(Steps.KEY_PART, Steps.OPENINGS);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aGarblerThatNamesAnEarlierRecordAsSpentGetsNoOtherOpened(int cheater) {
        Wiretap tap = attack.tap(cheater, 1 - cheater);
        tap.replace(
                Steps.SPENT,
                1,
                second -> tap.transcript().stream()
                        .filter(message -> message.sent() && message.is(Steps.SPENT))
                        .limit(1)
                        .toList());
        attack.run().get(1 - cheater).assertCaughtCheating("spent different records");
        assertThat(attack.tap(1 - cheater, EVALUATOR).transcript())
                .filteredOn(message -> message.is(Steps.KEY_PART))
                .hasSize(1);
    }

    @Test
    void nothingThatGoesAheadIsUsableBeforeBothPartsOfTheKey() {
        attack.executions = 1;
        attack.assertAllCorrect();
        Set<UUID> used = new HashSet<>();
        attack.evaluated.forEach(bytes ->
                IntStream.range(0, bytes.length / 16).forEach(i -> used.add(View.blockAt(bytes, 16 * i))));
        for (int garbler : ThreeParty.GARBLERS) {
            assertThat(used).contains(firstBlock(garbler, Steps.OPENINGS));
            assertThat(used)
                    .doesNotContain(firstBlock(garbler, Steps.TABLES), firstBlock(garbler, Steps.EARLY_OPENINGS));
        }
        assertThat(Stream.of(0, 1)
                        .map(garbler -> firstOf(attack, garbler, Steps.DECODING)[0])
                        .toList())
                .as("the soft-decoding bits, half from each garbler")
                .isNotEqualTo(attack.decoding);
        Attack streamed = new Attack(Mode.STREAMED);
        streamed.executions = 1;
        streamed.assertAllCorrect();
        assertThat(Stream.of(0, 1)
                        .map(garbler -> firstOf(streamed, garbler, Steps.DECODING)[0])
                        .toList())
                .isEqualTo(streamed.decoding);
        assertThat(firstBlock(0, Steps.KEY_PART)).isNotEqualTo(firstBlock(1, Steps.KEY_PART));
    }

    @Test
    void eitherPartOfTheKeyChangesEveryStreamOfTheMask() {
        Toolkit toolkit = Toolkit.create();
        Set<UUID> pads = new HashSet<>();
        try (Arena arena = toolkit.arena()) {
            for (int changed : List.of(0, 1, MaskKey.BYTES - 1)) {
                Buffer key = arena.take(MaskKey.BYTES);
                key.putByte(changed, Math.min(changed, 1));
                TableMask mask = MaskKey.maskOf(toolkit, Domain.of("test"), key, arena);
                Stream.of(
                                mask.applyToTables(0, arena.blocks(1)),
                                mask.applyToDecoding(arena.blocks(1)),
                                mask.applyToOpenings(0, arena.blocks(1)),
                                mask.applyToOpenings(1, arena.blocks(1)))
                        .forEach(pad -> pads.add(View.blockAt(pad.toArray(), 0)));
            }
        }
        assertThat(pads).hasSize(12);
    }

    @ParameterizedTest
    @EnumSource
    void aFirstGarblerThatAlwaysPicksTheZeroSeedChangesNoOutput(Mode mode) {
        Attack lazy = new Attack(mode);
        IntStream.range(0, lazy.executions)
                .forEach(unused -> lazy.match.side(0).coins.force(new byte[Buffer.BLOCK]));
        lazy.assertAllCorrect();
        assertThat(lazy.tap(0, 1).transcript())
                .filteredOn(message -> message.is(Steps.SEED))
                .isNotEmpty()
                .allMatch(message -> Arrays.equals(message.bytes(), new byte[Buffer.BLOCK]));
    }

    private UUID firstBlock(int garbler, Step step) {
        return View.blockAt(firstOf(attack, garbler, step), 0);
    }

    private static byte[] firstOf(Attack attack, int garbler, Step step) {
        return attack.tap(garbler, EVALUATOR).transcript().stream()
                .filter(message -> message.is(step))
                .findFirst()
                .orElseThrow()
                .bytes();
    }
}
