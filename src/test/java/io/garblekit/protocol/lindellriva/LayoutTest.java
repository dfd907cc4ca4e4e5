package io.garblekit.protocol.lindellriva;

import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.ForetoldSizes;
import io.garblekit.protocol.spi.Computation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LayoutTest {
    @ParameterizedTest
    @MethodSource("io.garblekit.protocol.buckets.ForetoldSizes#computations")
    void theSizesOfAPlanAreThoseOfTheBuiltCircuits(Computation computation) {
        Layout layout = Layout.of(computation, new LindellRiva().security(), Toolkit.create());
        ForetoldSizes.assertTrueOf(layout.main());
        ForetoldSizes.assertTrueOf(layout.recovery());
    }
}
