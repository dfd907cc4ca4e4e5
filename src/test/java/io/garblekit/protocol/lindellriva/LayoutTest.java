package io.garblekit.protocol.lindellriva;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.ForetoldSizes;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.testing.Jobs;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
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

    @Test
    @Tag("slow")
    void aCircuitThatOnlyItsBucketsInputsMakeTooLargeIsRefusedAtOnce() {
        Port.Format format = Port.Format.NUMBER_LSB_FIRST;
        int width = Port.MAX_WIDTH - 10;
        CircuitBuilder inner = new CircuitBuilder();
        inner.output("out", inner.input("in", width, format), format);
        CircuitBuilder middle = new CircuitBuilder();
        middle.output("out", middle.call(inner.build(), middle.input("in", width, format)), format);
        CircuitBuilder outer = new CircuitBuilder();
        Wire bit = outer.bit("x").xor(outer.bit("y"));
        outer.output(
                "out",
                outer.call(middle.build(), Wires.of(width, unused -> bit)).get(0));
        Computation computation = Jobs.computation(outer.build());

        assertThatThrownBy(() -> new LindellRiva().costsOf(computation)).hasMessageContaining("wires alive at once");
    }
}
