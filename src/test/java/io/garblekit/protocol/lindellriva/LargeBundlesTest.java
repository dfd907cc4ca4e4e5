package io.garblekit.protocol.lindellriva;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Bits;
import io.garblekit.primitive.Hash;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.RandomCircuit;
import io.garblekit.testing.Wiretap;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One execution of a circuit so large that digests stand in for its bundles until the cut. */
class LargeBundlesTest {
    private static final RandomCircuit RANDOM = RandomCircuit.of(1, 48_000, 16, 3000, 16);
    private static final Computation FUNCTION = Jobs.computation(RANDOM.circuit());

    private final Coins coins = new Coins(1);
    private final List<Bits> inputs = List.of(coins.bits(48_000), coins.bits(16));
    private final Match match = new Match(Jobs.PARTIES);
    private final Wiretap garbler = match.tap(LindellRiva.GARBLER, LindellRiva.EVALUATOR);

    @Test
    void onlyTheEvaluatedCircuitsTravel() {
        assertThat(run().get(LindellRiva.EVALUATOR).get())
                .containsExactly(RANDOM.reference().apply(Bits.concat(inputs)));
        Security.Sizes sizes = new LindellRiva().security().sizes(1);
        assertThat(garbler.transcript())
                .filteredOn(message -> message.is(BundleSteps.HEADER))
                .hasSize(sizes.main().evaluated() + sizes.recovery().evaluated());
    }

    /** It is caught whether that circuit is then checked or evaluated, and the first eight are not all of one kind. */
    @Test
    void aFalseDigestIsCaughtOnEitherSideOfTheCut() {
        List<String> failures = IntStream.range(0, 8)
                .mapToObj(copy -> {
                    LargeBundlesTest again = new LargeBundlesTest();
                    again.garbler.flip(
                            BundleSteps.DIGESTS, copy / GateKernel.LANES, copy % GateKernel.LANES * Hash.BYTES);
                    Outcome<List<Bits>> outcome = again.run().get(LindellRiva.EVALUATOR);
                    outcome.assertCaughtCheating("digest");
                    return outcome.failure().getMessage();
                })
                .toList();
        assertThat(failures)
                .anyMatch(message -> message.contains("does not match its seed"))
                .anyMatch(message -> message.contains("does not match its digest"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCircuitThatChangesAfterTheCutIsCaught(boolean inTheTables) {
        AtomicBoolean cutIsOpen = new AtomicBoolean();
        Step step = inTheTables ? BundleSteps.TABLES : BundleSteps.HEADER;
        garbler.replace(message -> {
            cutIsOpen.compareAndSet(false, message.is(BundleSteps.SEEDS));
            byte[] bytes = message.bytes().clone();
            if (cutIsOpen.get() && message.is(step)) {
                bytes[bytes.length - 1] ^= 1;
            }
            return List.of(message.with(bytes));
        });
        run().get(LindellRiva.EVALUATOR).assertCaughtCheating("does not match its digest");
    }

    private List<Outcome<List<Bits>>> run() {
        return match.runSessions(role -> new LindellRiva(), role -> {
            match.side(role).preprocess(FUNCTION, 1, FixedInput.NONE);
            return match.side(role).compute(FUNCTION, List.of(inputs.get(role)));
        });
    }
}
