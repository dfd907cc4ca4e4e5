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
import io.garblekit.protocol.buckets.View;
import io.garblekit.protocol.common.Serials;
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

    private final Attack attack = new Attack();

    @ParameterizedTest
    @ValueSource(ints = {0, -1})
    void aLieAboutAStringOrABitInStepTenOpensNothing(int offset) {
        attack.evaluator.tap.flip(Steps.OT_STRINGS, 0, offset);
        attack.run(0).first().assertCaughtCheating("that its OT did not give it");
        assertThat(attack.garbler.tap.stepsSent()).doesNotContain(VALUES);
    }

    @Test
    void askingForAGateTwiceOpensNothing() {
        attack.evaluator.tap.replace(
                Steps.CUT, 0, cut -> List.of(cut.with(new byte[2 * Integer.BYTES * Attack.SIZES.gates()])));
        attack.run(0).first().assertCaughtCheating("bytes for 'the cut'");
        assertThat(attack.garbler.tap.stepsSent()).doesNotContain(VALUES);
    }

    @Test
    void aSecondCutOpensNothingMore() {
        attack.evaluator.tap.replace(
                Steps.BUCKETS, 0, buckets -> List.of(new Wiretap.Message(true, Steps.CUT, 0, 1, buckets.bytes())));
        attack.run(0).first().assertCaughtCheating("where 'the buckets' was due");
        assertThat(attack.garbler.messages()).last().asString().contains("proof of a batch");
    }

    @Test
    void noComponentIsBothCheckedAndBucketedOrUsedTwice() {
        Selection gates = Attack.CUT.gates();
        assertThat(IntStream.concat(
                                IntStream.range(0, gates.checked()).map(gates::checked),
                                IntStream.range(0, gates.survivors()).map(gates::survivor))
                        .sorted()
                        .toArray())
                .isEqualTo(IntStream.range(0, Attack.SIZES.gates()).toArray());
        assertThat(IntStream.range(0, gates.checked())
                        .map(place -> gates.input(place, 0) + 2 * gates.input(place, 1))
                        .distinct())
                .hasSize(4);
        assertThat((double) gates.checked() / Attack.SIZES.gates())
                .isCloseTo(Math.scalb(1.0, -Attack.BUCKETS.gateCheckBits()), within(0.03));
    }

    @Test
    void aCutThatLeavesTooFewIsRefused() {
        assertThat(Slab.Cut.of(
                        new Selection(Attack.SIZES.gatesNeeded(), 1, prg(), arena()),
                        Attack.CUT.authenticators(),
                        Attack.SIZES))
                .isEmpty();
    }

    /** Such a seed is too rare to search for, so the garbler is made to expand this one to zeros: "check every gate". */
    @Test
    void aSeedThatLeavesTooFewOpensNothing() {
        attack.garbler.afterKernelCall = (name, arguments) -> {
            if (name.equals("aesCtr")
                    && attack.garbler.tap.transcript().stream().anyMatch(message -> message.is(Steps.CUT))) {
                ((Buffer) arguments[arguments.length - 1]).wipe();
            }
        };
        attack.run(0).first().assertCaughtCheating("leaves too few gates");
        assertThat(attack.garbler.tap.stepsSent()).doesNotContain(VALUES);
    }

    @Test
    void inconsistentOtColumnsGetNoMatrix() {
        attack.evaluator.tap.edit(
                step("delta-ot/columns"), 0, columns -> Arrays.fill(columns, 0, columns.length / 2, (byte) 0));
        attack.run(0).first().assertCaughtCheating("inconsistent choices");
        assertThat(attack.garbler.tap.stepsSent()).doesNotContain(step("delta-ot/extractor"));
    }

    @Test
    void aSpentExecutionIsNotAnsweredAgain() {
        AtomicReference<Wiretap.Message> first = new AtomicReference<>();
        attack.evaluator
                .tap
                .replace(Serials.STEP, 1, second -> List.of(first.get()))
                .replace(Serials.STEP, 0, message -> {
                    first.set(message);
                    return List.of(message);
                });
        attack.run(0).first().assertCaughtCheating("spent");
        assertThat(attack.garbler.messages())
                .filteredOn(message -> message.contains(Steps.INPUT_KEYS.description()))
                .hasSize(1);
    }

    @Test
    void noTwoValuesInTheViewGiveDelta() {
        List<byte[]> computed = new ArrayList<>();
        attack.evaluator.afterKernelCall = (name, arguments) -> Arrays.stream(arguments)
                .filter(argument -> argument instanceof Buffer buffer
                        && buffer.size() < 20_000
                        && name.matches("hashUnderKeys|evaluateBuckets|xor"))
                .forEach(buffer -> computed.add(((Buffer) buffer).toArray()));
        attack.run(Attack.TRIGGERING).second().get();
        View view = new View(attack.evaluator.tap);
        computed.forEach(view::add);
        assertThat(view.hasTwoThatDifferBy(attack.delta)).isFalse();

        byte[] otherKey = attack.garbler.tap.transcript().stream()
                .filter(message -> message.is(Steps.INPUT_KEYS))
                .findFirst()
                .orElseThrow()
                .bytes()
                .clone();
        Attack.xor(otherKey, 0, attack.delta);
        view.add(otherKey);
        assertThat(view.hasTwoThatDifferBy(attack.delta))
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
