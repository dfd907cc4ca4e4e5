package io.garblekit.protocol.lego;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Bits;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.testing.CountingStore;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.RandomCircuit;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LayersMemoryTest {
    @Test
    void inputsThatFillSeveralSlabsArePlannedAndReservedWhole() {
        int bits = 6000;
        Computation wide =
                Jobs.computation(RandomCircuit.of(1, bits, bits, 500, 8).circuit());
        Lego lego = new Lego().withSlab(4096);
        Plan plan = lego.costsOf(wide).plan(1, 2);

        Match match = new Match(Jobs.PARTIES);
        List<CountingStore> stores = List.of(new CountingStore(), new CountingStore());
        IntStream.range(0, 2).forEach(role -> match.side(role).store = Optional.of(stores.get(role)));
        match.runSessions(role -> lego, role -> match.side(role).compute(wide, List.of(Bits.zeros(bits))))
                .forEach(Outcome::get);

        for (int role = 0; role < 2; role++) {
            CountingStore store = stores.get(role);
            assertThat(store.peak).isPositive().isLessThanOrEqualTo(store.askedForRecords);
            assertThat(plan.memoryBytes().get(role)).isEqualTo(store.askedInAll);
        }
    }
}
