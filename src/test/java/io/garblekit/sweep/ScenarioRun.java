package io.garblekit.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.memory.JvmMemory;
import io.garblekit.security.GarblekitException;
import io.garblekit.store.Store;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Stores;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One connection of a scenario's parties, with two executions. */
final class ScenarioRun {
    static final int EXECUTIONS = 2;

    /** Several times what an honest party takes, on the heap or off it. */
    private static final long MOST_BYTES = 256 << 20;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    final Match match = new Match();

    private final Scenario scenario;
    private final Stores stores;
    private final int[][] inputs = new int[EXECUTIONS][];
    private final List<List<Integer>> outputs;

    ScenarioRun(Scenario scenario, Path folder, Random random) {
        this.scenario = scenario;
        this.stores = new Stores(folder);
        this.outputs = Stream.<List<Integer>>generate(ArrayList::new)
                .limit(scenario.parties())
                .toList();
        for (int execution = 0; execution < EXECUTIONS; execution++) {
            inputs[execution] =
                    random.ints(scenario.parties(), 0, 1 << Scenario.BITS).toArray();
        }
    }

    /** Returns each role's failure, or null. */
    List<Throwable> run() {
        return match.run(scenario.parties(), this::play).stream()
                .map(Outcome::failure)
                .toList();
    }

    int outputsOf(int role) {
        return outputs.get(role).size();
    }

    /** Whether one input of the cheater explains all that the others have output in this execution. */
    boolean isExplained(int execution, int cheater) {
        int[] supposed = inputs[execution].clone();
        return IntStream.range(0, 1 << Scenario.BITS).anyMatch(input -> {
            supposed[cheater] = input;
            return IntStream.range(0, scenario.parties())
                    .filter(role -> role != cheater && execution < outputsOf(role))
                    .allMatch(role -> outputs.get(role).get(execution) == Scenario.function(supposed));
        });
    }

    private boolean play(int role, Network network) {
        String name = Match.NAMES.get(role);
        PartyOptions options = PartyOptions.defaults().withThreads(1);
        long offHeap = JvmMemory.offHeapUsed();
        try (Store store = scenario.stored() ? stores.open(name) : null;
                Party party = scenario.job().join(name, network, store == null ? options : options.withStore(store))) {
            compute(role, party);
            return true;
        } finally {
            assertThat(THREADS.getCurrentThreadAllocatedBytes()).isLessThan(MOST_BYTES);
            assertThat(JvmMemory.offHeapUsed() - offHeap).isLessThan(MOST_BYTES);
        }
    }

    private void compute(int role, Party party) {
        try {
            // One more than is used, so that a failure always has something to destroy.
            party.preprocess(EXECUTIONS + 1);
            for (int[] execution : inputs) {
                Values own = Values.of(party.name(), execution[role]);
                outputs.get(role).add(party.compute(own).number(Scenario.OUTPUT).intValueExact());
            }
        } catch (GarblekitException e) {
            assertThat(party.available()).as("what is left after " + e).isZero();
            assertThatThrownBy(() -> party.preprocess(1)).isInstanceOf(IllegalStateException.class);
            throw e;
        }
    }
}
