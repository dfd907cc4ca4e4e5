package io.garblekit.protocol.dualex;

import io.garblekit.protocol.buckets.ForetoldSizes;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.psi.SetIntersections;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LayoutTest {
    @ParameterizedTest
    @MethodSource("io.garblekit.protocol.buckets.ForetoldSizes#computations")
    void theSizesOfAPlanAreThoseOfTheBuiltCircuits(Computation computation) {
        Layout.of(computation, new DualEx().security(), SetIntersections.synchronous())
                .shapes()
                .forEach(ForetoldSizes::assertTrueOf);
    }
}
