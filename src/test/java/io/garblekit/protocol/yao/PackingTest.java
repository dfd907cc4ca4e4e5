package io.garblekit.protocol.yao;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Bits;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.RandomCircuit;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Executions of a small circuit share garbled copies. */
class PackingTest {
    @ParameterizedTest
    @CsvSource({"20, 1", "20, 63", "20, 64", "20, 333", "20, 1100", "2000, 37", "40000, 6"})
    void everyExecutionGetsTheOutputOfItsOwnInputs(int gates, int executions) {
        RandomCircuit random = RandomCircuit.of(gates + executions, 5, 11, gates, 13);
        Computation function = Jobs.computation(random.circuit());
        Coins coins = new Coins(1);
        List<List<Bits>> inputs = Stream.of(5, 11)
                .map(bits -> Stream.generate(() -> coins.bits(bits))
                        .limit(executions)
                        .toList())
                .toList();

        Match match = new Match(Jobs.PARTIES);
        List<Outcome<List<Bits>>> outcomes =
                match.runSessions(role -> new Yao(), role -> match.side(role).compute(function, inputs.get(role)));

        assertThat(outcomes.get(YaoSession.EVALUATOR).get())
                .isEqualTo(IntStream.range(0, executions)
                        .mapToObj(i -> random.reference()
                                .apply(inputs.get(0).get(i).append(inputs.get(1).get(i))))
                        .toList());
        assertThat(match.tap(YaoSession.GARBLER, YaoSession.EVALUATOR).transcript().stream()
                        .filter(message -> message.is(YaoSession.SEED))
                        .map(message -> HexFormat.of().formatHex(message.bytes())))
                .hasSize(new Packing(random.circuit()).copiesFor(executions))
                .doesNotHaveDuplicates();
    }
}
