package io.garblekit.protocol.threeparty;

import static io.garblekit.protocol.threeparty.Attack.EVALUATOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.threeparty.Attack.Mode;
import io.garblekit.security.PeerException;
import io.garblekit.testing.DeclaredSteps.ById;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Wiretap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "{0}, garbler {1}")
@CsvSource({
    "STREAMED, 0",
    "STREAMED, 1",
    "UNHASHED, 0",
    "UNHASHED, 1",
    "NAOR, 0",
    "NAOR, 1",
    "PRECOMPUTED, 0",
    "PRECOMPUTED, 1"
})
class CheatingGarblerTest {
    @Parameter(0)
    Mode mode;

    @Parameter(1)
    int cheater;

    @ParameterizedTest
    @CsvSource({
        "mrz15/commitments, 0",
        "mrz15/commitments, -1",
        "mrz15/tables, 0",
        "mrz15/tables, -1",
        "mrz15/decoding, 0"
    })
    void anyChangeToTheCommonMessageIsCaught(@ById Step step, int offset) {
        assertCaught(
                attack -> attack.tap(cheater, EVALUATOR).flip(step, 0, offset),
                "differ in their " + step.description());
    }

    @Test
    void aFalseTagIsCaught() {
        Attack honest = new Attack(mode);
        honest.assertAllCorrect();
        long tags = honest.tap(cheater, EVALUATOR).transcript().stream()
                .filter(message -> message.is(Steps.TAGS))
                .count();
        assertThat(tags == 0).isEqualTo(mode == Mode.UNHASHED);
        for (int tag = 0; tag < tags; tag++) {
            Attack attack = new Attack(mode);
            attack.tap(cheater, EVALUATOR).flip(Steps.TAGS, tag, 15);
            attack.run().get(EVALUATOR).assertCaughtCheating("the garblers differ");
        }
    }

    /** The change (k1, k0) leaves the inner product with the key (k0, k1) as it is. The cheater knows only its own key. */
    @Test
    void aChangeThatTheCheatersOwnKeyWouldMissIsCaught() {
        assertCaught(
                attack -> attack.tap(cheater, EVALUATOR).edit(Steps.TABLES, 0, tables -> {
                    byte[] key = attack.tagKeyOf(cheater, 2 * Buffer.BLOCK);
                    for (int at = 0; at < key.length; at++) {
                        tables[at] ^= key[(at + Buffer.BLOCK) % key.length];
                    }
                }),
                "differ in their " + Steps.TABLES.description());
    }

    @Test
    void aGarblerNeverSeesTheOthersKey() {
        Attack attack = new Attack(mode);
        attack.assertAllCorrect();
        String seen = Stream.of(EVALUATOR, 1 - cheater)
                .flatMap(peer -> attack.tap(cheater, peer).transcript().stream())
                .map(message -> HexFormat.of().formatHex(message.bytes()))
                .collect(Collectors.joining());
        assertThat(seen)
                .contains(HexFormat.of().formatHex(attack.tagSeedOf(cheater)))
                .doesNotContain(HexFormat.of().formatHex(attack.tagSeedOf(1 - cheater)));
    }

    /** Whichever garbler lies about the seed, the two then garble from different ones. */
    @Test
    void anotherSeedIsCaught() {
        assertCaught(attack -> attack.tap(0, 1).flip(Steps.SEED, 0, cheater), "the garblers differ");
    }

    /** The garbler opens, validly, the share that it would like to have been sent. */
    @Test
    void aFlippedShareIsCaught() {
        assertCaught(attack -> attack.tap(EVALUATOR, cheater).flip(Steps.SHARES, 0, Long.BYTES + 1), ownOpenings());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8, 16, -32, -1})
    void aFalseLabelOrSaltIsCaught(int offset) {
        assertCaught(attack -> attack.tap(cheater, EVALUATOR).flip(Steps.OPENINGS, 0, offset), ownOpenings());
    }

    @Test
    void aFalseContextStopsTheOtherGarblerBeforeItSendsAnything() {
        Attack attack = new Attack(mode);
        attack.tap(cheater, 1 - cheater).flip(Steps.CONTEXT, 1, 0);
        attack.run().get(1 - cheater).assertCaughtCheating("different contexts");
        assertThat(attack.tap(1 - cheater, EVALUATOR).stepsSent()).containsExactly(Steps.CONTEXT);
    }

    @Test
    void aGarblerThatGaveTheOthersDifferentNoncesCannotFrameEither() {
        Attack attack = new Attack(mode);
        // Its own context is made to please the evaluator, which then finds the honest garbler's different.
        attack.tap(1 - cheater, EVALUATOR).flip(Steps.CONTEXT, 0, 0);
        attack.run().get(EVALUATOR).assertCaughtCheating("different contexts");
    }

    @Test
    void aShareTellsTheGarblerNothing() {
        List<byte[]> seen = new ArrayList<>();
        Attack attack = new Attack(mode);
        attack.inputs.set(EVALUATOR, 0);
        attack.executions = 8;
        attack.assertAllCorrect();
        attack.tap(cheater, EVALUATOR).transcript().stream()
                .filter(message -> message.is(Steps.SHARES))
                .forEach(message -> seen.add(Arrays.copyOfRange(message.bytes(), Long.BYTES, Long.BYTES + 2)));
        assertThat(seen.stream().map(HexFormat.of()::formatHex)).hasSize(8).doesNotHaveDuplicates();
        assertThat(seen.stream()
                        .mapToInt(share -> BitSet.valueOf(share).cardinality())
                        .sum())
                .isBetween(48, 80);
        assertThat(attack.tap(EVALUATOR, cheater).transcript())
                .filteredOn(message -> message.is(Steps.OUTPUT_LABELS))
                .hasSize(8)
                .allMatch(message -> message.bytes().length == Attack.BITS * Buffer.BLOCK);
    }

    private String ownOpenings() {
        return (cheater == 0 ? "first" : "second") + " garbler did not open";
    }

    /** At the same point for every input of the evaluator, and nobody gets an output. */
    private void assertCaught(Consumer<Attack> script, String check) {
        List<List<String>> transcripts = new ArrayList<>();
        for (int input : List.of(0, 0xffff)) {
            Attack attack = new Attack(mode);
            attack.inputs.set(EVALUATOR, input);
            script.accept(attack);
            List<Outcome<List<Bits>>> outcomes = attack.run();
            outcomes.get(EVALUATOR).assertCaughtCheating(check);
            assertThat(outcomes.get(1 - cheater).failure()).isInstanceOf(PeerException.class);
            assertThat(attack.tap(EVALUATOR, cheater).stepsSent()).doesNotContain(Steps.OUTPUT_LABELS);
            transcripts.add(attack.tap(EVALUATOR, cheater).transcript().stream()
                    .map(Wiretap.Message::outline)
                    .toList());
        }
        assertThat(transcripts.get(0)).isEqualTo(transcripts.get(1));
    }
}
