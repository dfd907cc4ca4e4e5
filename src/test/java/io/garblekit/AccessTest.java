package io.garblekit;

import static io.garblekit.testing.DeclaredSteps.step;
import static io.garblekit.testing.Jobs.EVALUATOR;
import static io.garblekit.testing.Jobs.GARBLER;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.UInt;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.Protocol;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Public and shared values. The circuit gives {@code sum = a + b} and {@code same = a}. */
class AccessTest {
    private static final String PROTOCOLS = "io.garblekit.PartyTest#protocols";
    private static final long A = 0x1234_5678_9abcL;

    private final Match parties = new Match(Jobs.PARTIES);

    private static Job.Builder job(Protocol protocol) {
        CircuitBuilder builder = new CircuitBuilder();
        UInt a = builder.unsigned("a", 60);
        builder.output("sum", a.add(builder.unsigned("b", 60))).output("same", a);
        return Job.builder().protocol(protocol).circuit(builder.build()).parties(GARBLER, EVALUATOR);
    }

    @ParameterizedTest
    @MethodSource(PROTOCOLS)
    void sharesGoInAndFreshSharesComeOut(Protocol protocol) {
        Job job = job(protocol)
                .sharedInput("a", GARBLER, EVALUATOR)
                .publicInput("b")
                .sharedOutput("sum", GARBLER, EVALUATOR)
                .output("same", GARBLER)
                .build();
        Both<List<Outputs>, List<Outputs>> run = parties.run(
                job,
                party -> party.computeAll(List.of(
                        Values.of("a", A ^ 777).and("b", 5),
                        Values.of("a", A ^ 9).and("b", 5))),
                party -> party.computeAll(List.of(
                        Values.of("a", 777).and("b", 5), Values.of("a", 9).and("b", 5))));
        List<Long> seen = new ArrayList<>(List.of(A + 5));
        for (int i = 0; i < 2; i++) {
            long garblers = run.first().get().get(i).number("sum").longValueExact();
            long evaluators = run.second().get().get(i).number("sum").longValueExact();
            assertThat(garblers ^ evaluators).isEqualTo(A + 5);
            assertThat(run.first().get().get(i).number("same")).isEqualTo(A);
            seen.addAll(List.of(garblers, evaluators));
        }
        assertThat(seen).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @MethodSource(PROTOCOLS)
    void publicInputsAreComparedInEveryExecution(Protocol protocol) {
        Job job = job(protocol)
                .input("a", GARBLER)
                .publicInput("b")
                .output("sum", EVALUATOR)
                .build();
        Both<?, ?> run = parties.run(
                job,
                party -> party.computeAll(
                        List.of(Values.of("a", A).and("b", 5), Values.of("a", A).and("b", 6))),
                party -> party.computeAll(List.of(Values.of("b", 5), Values.of("b", 7))));
        assertThat(Arrays.asList(run.first().failure(), run.second().failure()))
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(PeerException.class)
                        .hasMessageContaining("differ in the public input b"));
        assertThat(parties.side(0).tap.stepsSent())
                .noneMatch(step -> step.description().matches("(input|the garbler's) labels"));
    }

    /** Rewriting the announcement makes each side believe that the other agreed, while it feeds in its own value. */
    @Test
    void aPartyThatFeedsAnotherPublicInputThanItAnnouncedGetsNothing() {
        Job job = job(Protocols.lindellRiva())
                .input("a", GARBLER)
                .publicInput("b")
                .output("sum", EVALUATOR)
                .build();
        parties.side(1).tap.flip(step("call/public-inputs"), 0, 0);
        parties.run(
                        job,
                        party -> party.compute(Values.of("a", A).and("b", 4)),
                        party -> party.compute(Values.of("b", 5)))
                .second()
                .assertCaughtCheating("public input different from");

        Bits garbler = Values.of("a", A).and("b", 4).toWires(job.inputsOf(GARBLER), GARBLER);
        Bits evaluator = Values.of("b", 5).toWires(job.inputsOf(EVALUATOR), EVALUATOR);
        assertThat(job.compiled().computation().circuit().evaluate(garbler.append(evaluator)))
                .isEqualTo(Bits.zeros(61));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGarblerWithOutputsNoticesItToo(boolean symmetric) {
        Job job = job(symmetric ? Protocols.dualEx() : Protocols.lindellRiva())
                .input("a", GARBLER)
                .publicInput("b")
                .sharedOutput("sum", GARBLER, EVALUATOR)
                .build();
        parties.side(0).tap.flip(step("call/public-inputs"), 0, 0);
        parties.side(1).tap.flip(step("call/public-inputs"), 0, 0);
        parties.run(
                        job,
                        party -> party.compute(Values.of("a", A).and("b", 4)),
                        party -> party.compute(Values.of("b", 5)))
                .first()
                .assertCaughtCheating("public input different from");
    }

    @Test
    void theHandshakeTellsSharedFromPublic() {
        Supplier<Job.Builder> base =
                () -> job(Protocols.yao()).input("a", GARBLER).output("sum", EVALUATOR);
        Both<?, ?> run = parties.run(
                base.get().publicInput("b").build(),
                Party::name,
                base.get().sharedInput("b", GARBLER, EVALUATOR).build(),
                Party::name);
        assertThat(run.first().failure()).hasMessageContaining("differ in inputs");
    }
}
