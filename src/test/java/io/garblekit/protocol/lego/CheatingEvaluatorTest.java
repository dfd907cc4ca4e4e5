package io.garblekit.protocol.lego;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Serials;
import io.garblekit.protocol.buckets.View;
import io.garblekit.testing.Wiretap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheatingEvaluatorTest {
    private static final Step VALUES = step("xor/values");

    private final Duel duel = new Duel();

    @ParameterizedTest
    @ValueSource(ints = {0, -1})
    void aLieAboutAStringOrABitInStepTenOpensNothing(int offset) {
        duel.evaluator.tap.flip(Steps.OT_STRINGS, 0, offset);
        duel.run(0).first().assertCaughtCheating("that its OT did not give it");
        assertThat(duel.garbler.tap.stepsSent()).doesNotContain(VALUES);
    }

    @Test
    void askingForAGateTwiceOpensNothing() {
        duel.evaluator.tap.replace(
                Steps.CUT, 0, cut -> List.of(cut.with(new byte[2 * Integer.BYTES * Duel.SIZES.gates()])));
        duel.run(0).first().assertCaughtCheating("bytes for 'the cut'");
        assertThat(duel.garbler.tap.stepsSent()).doesNotContain(VALUES);
    }

    @Test
    void aSecondCutOpensNothingMore() {
        duel.evaluator.tap.replace(
                Steps.BUCKETS, 0, buckets -> List.of(new Wiretap.Message(true, Steps.CUT, 0, 1, buckets.bytes())));
        duel.run(0).first().assertCaughtCheating("where 'the buckets' was due");
        assertThat(duel.garbler.messages()).last().asString().contains("proof of a batch");
    }

    @Test
    void noComponentIsBothCheckedAndBucketedOrUsedTwice() {
        Selection gates = Duel.CUT.gates();
        assertThat(IntStream.concat(
                                IntStream.range(0, gates.checked()).map(gates::checked),
                                IntStream.range(0, gates.survivors()).map(gates::survivor))
                        .sorted()
                        .toArray())
                .isEqualTo(IntStream.range(0, Duel.SIZES.gates()).toArray());
        assertThat(IntStream.range(0, gates.checked())
                        .map(place -> gates.input(place, 0) + 2 * gates.input(place, 1))
                        .distinct())
                .hasSize(4);
        assertThat((double) gates.checked() / Duel.SIZES.gates())
                .isCloseTo(Math.scalb(1.0, -Duel.BUCKETS.gateCheckBits()), within(0.03));
    }

    @Test
    void aCutThatLeavesTooFewIsRefused() {
        assertThat(Slab.Cut.of(
                        new Selection(Duel.SIZES.gatesNeeded(), 1, prg(), arena()),
                        Duel.CUT.authenticators(),
                        Duel.SIZES))
                .isEmpty();
    }

    /** Such a seed is too rare to search for, so the garbler is made to expand this one to zeros: "check every gate". */
    @Test
    void aSeedThatLeavesTooFewOpensNothing() {
        duel.garbler.afterKernelCall = (name, arguments) -> {
            if (name.equals("aesCtr")
                    && duel.garbler.tap.transcript().stream().anyMatch(message -> message.is(Steps.CUT))) {
                ((Buffer) arguments[arguments.length - 1]).wipe();
            }
        };
        duel.run(0).first().assertCaughtCheating("leaves too few gates");
        assertThat(duel.garbler.tap.stepsSent()).doesNotContain(VALUES);
    }

    @Test
    void inconsistentOtColumnsGetNoMatrix() {
        duel.evaluator.tap.edit(
                step("delta-ot/columns"), 0, columns -> Arrays.fill(columns, 0, columns.length / 2, (byte) 0));
        duel.run(0).first().assertCaughtCheating("inconsistent choices");
        assertThat(duel.garbler.tap.stepsSent()).doesNotContain(step("delta-ot/extractor"));
    }

    @Test
    void aSpentExecutionIsNotAnsweredAgain() {
        AtomicReference<Wiretap.Message> first = new AtomicReference<>();
        duel.evaluator
                .tap
                .replace(Serials.STEP, 1, second -> List.of(first.get()))
                .replace(Serials.STEP, 0, message -> {
                    first.set(message);
                    return List.of(message);
                });
        duel.run(0).first().assertCaughtCheating("spent");
        assertThat(duel.garbler.messages())
                .filteredOn(message -> message.contains(Steps.INPUT_KEYS.description()))
                .hasSize(1);
    }

    @Test
    void noTwoValuesInTheViewGiveDelta() {
        List<byte[]> computed = new ArrayList<>();
        duel.evaluator.afterKernelCall = (name, arguments) -> Arrays.stream(arguments)
                .filter(argument -> argument instanceof Buffer buffer
                        && buffer.size() < 20_000
                        && name.matches("hashUnderKeys|evaluateBuckets|xor"))
                .forEach(buffer -> computed.add(((Buffer) buffer).toArray()));
        duel.run(Duel.TRIGGERING).second().get();
        View view = new View(duel.evaluator.tap);
        computed.forEach(view::add);
        assertThat(view.hasTwoThatDifferBy(duel.delta)).isFalse();

        byte[] otherKey = duel.garbler.tap.transcript().stream()
                .filter(message -> message.is(Steps.INPUT_KEYS))
                .findFirst()
                .orElseThrow()
                .bytes()
                .clone();
        Duel.xor(otherKey, 0, duel.delta);
        view.add(otherKey);
        assertThat(view.hasTwoThatDifferBy(duel.delta))
                .as("one leaked key is noticed")
                .isTrue();
    }

    private static Arena arena() {
        return Toolkit.create().arena();
    }

    private static Prg prg() {
        return Toolkit.create().prg(Domain.of("test"), Buffer.allocate(Buffer.BLOCK), arena());
    }
}
