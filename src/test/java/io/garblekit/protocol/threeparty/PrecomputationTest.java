package io.garblekit.protocol.threeparty;

import static io.garblekit.protocol.threeparty.Match.EVALUATOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.TableMask;
import io.garblekit.protocol.buckets.View;
import io.garblekit.protocol.threeparty.Match.Mode;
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
    private final Match match = new Match(Mode.PRECOMPUTED);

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
        match.tap(cheater, EVALUATOR).flip(step, 0, 0);
        match.run().get(EVALUATOR).assertCaughtCheating(check);
    }

    /** Otherwise only the garbler that was asked would remember the record, and a restore would make it forget. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anEvaluatorThatAsksOneGarblerAloneGetsNoOpening(int asked) {
        match.trio.timeout = Duration.ofSeconds(2);
        match.tap(EVALUATOR, 1 - asked).fallSilentAt(Steps.SHARES, 0);
        assertThat(match.run().get(asked).failure()).isInstanceOf(PeerException.class);
        assertThat(match.tap(asked, 1 - asked).stepsSent()).contains(Steps.SPENT);
        assertThat(match.tap(asked, EVALUATOR).stepsSent()).doesNotContain(Steps.KEY_PART, Steps.OPENINGS);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aGarblerThatNamesAnEarlierRecordAsSpentGetsNoOtherOpened(int cheater) {
        Wiretap tap = match.tap(cheater, 1 - cheater);
        tap.replace(
                Steps.SPENT,
                1,
                second -> tap.transcript().stream()
                        .filter(message -> message.sent() && message.is(Steps.SPENT))
                        .limit(1)
                        .toList());
        match.run().get(1 - cheater).assertCaughtCheating("spent different records");
        assertThat(match.tap(1 - cheater, EVALUATOR).transcript())
                .filteredOn(message -> message.is(Steps.KEY_PART))
                .hasSize(1);
    }

    @Test
    void nothingThatGoesAheadIsUsableBeforeBothPartsOfTheKey() {
        match.executions = 1;
        match.assertAllCorrect();
        Set<UUID> used = new HashSet<>();
        match.evaluated.forEach(bytes ->
                IntStream.range(0, bytes.length / 16).forEach(i -> used.add(View.blockAt(bytes, 16 * i))));
        for (int garbler : ThreeParty.GARBLERS) {
            assertThat(used).contains(firstBlock(garbler, Steps.OPENINGS));
            assertThat(used)
                    .doesNotContain(firstBlock(garbler, Steps.TABLES), firstBlock(garbler, Steps.EARLY_OPENINGS));
        }
        assertThat(Stream.of(0, 1)
                        .map(garbler -> firstOf(match, garbler, Steps.DECODING)[0])
                        .toList())
                .as("the soft-decoding bits, half from each garbler")
                .isNotEqualTo(match.decoding);
        Match streamed = new Match(Mode.STREAMED);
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
        Match lazy = new Match(mode);
        IntStream.range(0, lazy.executions).forEach(unused -> lazy.coins.get(0).force(new byte[Buffer.BLOCK]));
        lazy.assertAllCorrect();
        assertThat(lazy.tap(0, 1).transcript())
                .filteredOn(message -> message.is(Steps.SEED))
                .isNotEmpty()
                .allMatch(message -> Arrays.equals(message.bytes(), new byte[Buffer.BLOCK]));
    }

    private UUID firstBlock(int garbler, Step step) {
        return View.blockAt(firstOf(match, garbler, step), 0);
    }

    private static byte[] firstOf(Match match, int garbler, Step step) {
        return match.tap(garbler, EVALUATOR).transcript().stream()
                .filter(message -> message.is(step))
                .findFirst()
                .orElseThrow()
                .bytes();
    }
}
