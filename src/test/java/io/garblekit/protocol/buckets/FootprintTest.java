package io.garblekit.protocol.buckets;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Protocols;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.psi.SetIntersections;
import io.garblekit.testing.CountingStore;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.RandomCircuit;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With a tiny circuit, most of the room that records take is the rest of their pages. */
class FootprintTest {
    private static final int EXECUTIONS = 40;
    private static final Computation TINY =
            Jobs.computation(RandomCircuit.of(1, 3, 3, 20, 2).circuit());

    static List<Protocol> protocols() {
        return List.of(
                Protocols.lindellRiva(),
                Protocols.dualEx(),
                Protocols.dualEx().withPsi(SetIntersections.asynchronous()));
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void thePlanForetellsThePagesThatAreHeld(ProtocolDescriptor protocol) {
        Plan plan = protocol.costsOf(TINY).plan(EXECUTIONS, 2);
        Match match = new Match(Jobs.PARTIES);
        List<CountingStore> stores = List.of(new CountingStore(), new CountingStore());
        IntStream.range(0, 2).forEach(role -> match.side(role).store = Optional.of(stores.get(role)));
        match.runSessions(role -> protocol, role -> {
                    match.side(role).preprocess(TINY, EXECUTIONS, FixedInput.NONE);
                    return true;
                })
                .forEach(Outcome::get);
        for (int role = 0; role < 2; role++) {
            assertThat(stores.get(role).held).isEqualTo(plan.storageBytes().get(role));
            assertThat(stores.get(role).peak)
                    .isLessThanOrEqualTo(plan.memoryBytes().get(role));
        }
    }
}
