package io.garblekit.protocol.shelatshen;

import static io.garblekit.testing.Jobs.EVALUATOR;
import static io.garblekit.testing.Jobs.GARBLER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.PartyOptions;
import io.garblekit.Protocols;
import io.garblekit.Report;
import io.garblekit.Values;
import io.garblekit.backend.Backend;
import io.garblekit.channel.Step;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.DeclaredSteps.ById;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShelatShenTest {
    private static final ShelatShen PROTOCOL = Protocols.shelatShen();

    @ParameterizedTest
    @CsvSource({"40, 0, 123, 45", "80, 0, 247, 93", "80, 256, 256, 101"})
    void theCircuitsAreTheFewestThatMeetTheBound(int security, int chosen, long circuits, long evaluated) {
        ShelatShen protocol = PROTOCOL.withSecurity(security);
        Plan plan = Jobs.job(chosen == 0 ? protocol : protocol.withCircuits(chosen), Fixtures.AES, EVALUATOR)
                .plan(1000);
        assertThat(plan.parameters()).containsEntry("circuits", circuits).containsEntry("evaluated", evaluated);
        assertThat(plan.risks().values()).allMatch(log2 -> log2 <= -security);
    }

    @Test
    void tooFewCircuitsAreRefusedInEitherOrder() {
        assertThatThrownBy(() -> PROTOCOL.withCircuits(122)).hasMessageContaining("at least 123 circuits");
        assertThatThrownBy(() -> PROTOCOL.withCircuits(130).withSecurity(80))
                .hasMessageContaining("at least 247 circuits");
        assertThatThrownBy(() -> PROTOCOL.withCircuits(1025)).hasMessageContaining("from 1 to 1024");
    }

    @Test
    void tablesThatChangeOnceTheCutIsKnownAreCaught() {
        Attack attack = new Attack(true);
        attack.garbler.tap.flip(Steps.TABLES, 44, 40);
        attack.run(Attack.HARMLESS_Y).second().assertCaughtCheating("do not match their digest");
        assertThat(attack.evaluator.garbling.votes).isEmpty();
    }

    /** AES has four chunks. The edit spoils the last of every circuit, so that the cut does not matter. */
    @ParameterizedTest
    @CsvSource({
        "false, ss13/tables, 369, do not follow",
        "true, ss13/digests, 3, do not follow",
        "true, ss13/tables, 135, do not match their digest"
    })
    void theLastChunkIsCheckedAsTheFirstIs(boolean saves, @ById Step step, int firstSpoilt, String check) {
        Match parties = new Match(Jobs.PARTIES);
        parties.side(0)
                .tap
                .replace(message -> List.of(
                        message.is(step) && message.occurrence() >= firstSpoilt
                                ? message.with(new byte[message.bytes().length])
                                : message));
        parties.run(
                        Jobs.job(PROTOCOL.withBandwidthSaving(saves), Fixtures.AES, EVALUATOR),
                        party -> party.compute(Values.of("key", new byte[16])),
                        party -> party.compute(Values.of("block", new byte[16])))
                .second()
                .assertCaughtCheating(check);
    }

    @Test
    void tooWideAnInputOfTheEvaluatorIsRefusedByName() {
        CircuitBuilder builder = new CircuitBuilder();
        Wire x = builder.bit("x");
        Circuit wide = builder.output(
                        "z", x.and(builder.unsigned("y", (1 << 20) + 1).bit(0)))
                .build();
        assertThatThrownBy(() -> Jobs.job(PROTOCOL, wide, EVALUATOR).plan(1))
                .hasMessageContaining("at most 1048576 bits from the evaluator");
    }

    /** What the garbler can time is the work between one of its messages and the next. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theWorkOnEachMessageIsTheSameForEveryCut(boolean saves) {
        List<List<String>> traces = new ArrayList<>();
        for (int seed : List.of(2, 3)) {
            Attack attack = new Attack(saves, seed);
            attack.evaluator.tap.listInto(attack.evaluator.work);
            Attack.assertCorrect(attack.run(Attack.HARMLESS_Y), Attack.HARMLESS_Y);
            List<String> trace = attack.evaluator.work;
            String last = "< " + Steps.DECODING + ", " + Copy.decodingBytes(attack.layout);
            traces.add(trace.subList(0, trace.lastIndexOf(last) + 1));
        }
        assertThat(traces.get(0)).isNotEmpty().isEqualTo(traces.get(1));
    }

    @Test
    void roundsAndMemoryDoNotGrowWithTheGatesAndTheOptionHalvesTheBytes() {
        Function<Protocol, Job> large = protocol -> Jobs.job(protocol, Circuits.editDistance(400, 1), EVALUATOR);
        Plan all = large.apply(PROTOCOL).plan(1);
        Plan saving = large.apply(PROTOCOL.withBandwidthSaving(true)).plan(1);
        assertThat(large.apply(PROTOCOL).circuit().compiled().ands()).isBetween(1_000_000L, 1_200_000L);
        assertThat(2 * saving.phases().get("online").bytesSent().get(0))
                .isLessThan(all.phases().get("online").bytesSent().get(0));
        assertThat(all.memoryBytes()).allMatch(bytes -> bytes < 100_000_000);
        assertThat(all.phases().get("online").rounds()).isEqualTo(6);
    }

    @ParameterizedTest
    @CsvSource({"false, 1, 7", "true, 7, 1"})
    void manyChunksStreamPastFullWindowsInTheSameRounds(boolean saves, int garblersThreads, int evaluatorsThreads) {
        Coins coins = new Coins(1);
        byte[] key = coins.bytes(16);
        byte[] blocks = coins.bytes(8 * 16);
        Match parties = new Match(Jobs.PARTIES);
        parties.side(0).options = PartyOptions.defaults().withThreads(garblersThreads);
        parties.side(1).options = PartyOptions.defaults().withThreads(evaluatorsThreads);
        Both<Outputs, Report> run = parties.run(
                Jobs.job(PROTOCOL.withBandwidthSaving(saves), Circuits.aes128Blocks(8), GARBLER),
                party -> party.compute(Values.of("key", key)),
                party -> {
                    party.compute(Values.of("blocks", blocks));
                    return party.report();
                });
        assertThat(run.first().get().bytes("ciphertext")).isEqualTo(Fixtures.jdkAes(key, blocks));
        assertThat(run.second().get().phases().get("online").rounds()).isEqualTo(saves ? 13 : 11);
    }

    @Test
    void aPortableEvaluatorChecksANativeGarblerAtThePapersSetting() {
        Protocol paper = PROTOCOL.withSecurity(80).withCircuits(256).withEncoding(ShelatShen.Encoding.REED_SOLOMON);
        Match parties = new Match(Jobs.PARTIES);
        parties.side(1).options = PartyOptions.defaults().withBackend(Backend.PORTABLE);
        Both<Outputs, Outputs> run = parties.run(
                Jobs.job(paper, Circuits.adder(32), GARBLER, EVALUATOR),
                party -> party.compute(Values.of("a", 1234)),
                party -> party.compute(Values.of("b", 4321)));
        assertThat(List.of(run.first().get().number("sum"), run.second().get().number("sum")))
                .containsOnly(BigInteger.valueOf(5555));
    }
}
