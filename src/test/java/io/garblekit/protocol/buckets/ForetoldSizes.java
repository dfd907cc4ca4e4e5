package io.garblekit.protocol.buckets;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.RandomCircuit;
import java.util.List;

/** Compares the sizes that a bucket's circuit states before it is built with those that it then has. */
public final class ForetoldSizes {
    private ForetoldSizes() {}

    /** They have empty inputs, inputs of several blocks, more outputs than inputs, and random bits. */
    public static List<Computation> computations() {
        return List.of(
                Jobs.computation(RandomCircuit.of(1, 128, 128, 2000, 128).circuit()),
                Jobs.computation(RandomCircuit.of(2, 0, 9, 50, 3).circuit()),
                Jobs.computation(RandomCircuit.of(3, 9, 0, 50, 3).circuit()),
                Jobs.computation(RandomCircuit.of(4, 1, 1, 6000, 5000).circuit()),
                Jobs.computation(RandomCircuit.of(5, 4096, 9000, 100, 1).circuit()),
                new Computation(RandomCircuit.of(6, 300, 200, 900, 70).circuit(), List.of(100, 50), 0, List.of()));
    }

    public static void assertTrueOf(CircuitKind kind) {
        BucketCircuit foretold = kind.gates();
        CompiledCircuit built = kind.circuit();
        assertThat(foretold.ands()).isEqualTo(built.ands());
        assertThat(foretold.inputBits()).isEqualTo(built.inputBits());
        assertThat(foretold.outputBits()).isEqualTo(built.outputBits());
        assertThat(foretold.slotsAtMost()).isGreaterThanOrEqualTo(built.slots());
        // A circuit without outputs drops its decoder, whose slots the bound still counts.
        if (built.outputBits() > 0) {
            assertThat(foretold.slotsAtMost()).isLessThan(2L * built.slots());
        }
    }
}
