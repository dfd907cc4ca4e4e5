package io.garblekit.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Outputs;
import io.garblekit.memory.Bits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Runs circuits of typed values in the clear. */
final class Clear {
    private Clear() {}

    static Circuit circuit(CircuitBuilder builder, Signal<?>... outputs) {
        for (int index = 0; index < outputs.length; index++) {
            builder.output(Port.of("out" + index, Types.of(outputs[index])), outputs[index].wires());
        }
        return builder.build();
    }

    static List<Object> values(Circuit circuit, Object... inputs) {
        Bits wires = Bits.concat(IntStream.range(0, inputs.length)
                .mapToObj(index -> circuit.inputs().get(index).fromValue(inputs[index]))
                .toList());
        Outputs outputs = new Outputs(circuit.outputs(), circuit.evaluate(wires));
        return circuit.outputs().stream()
                .map(port -> {
                    assertThat(port.fromValue(outputs.value(port.name())))
                            .as(port.name())
                            .isEqualTo(outputs.bits(port.name()));
                    return outputs.value(port.name());
                })
                .toList();
    }

    /** The ends of the range, and numbers near zero, come often. */
    static BigDecimal anyOf(DecimalType type, Random random) {
        BigInteger units = switch (random.nextInt(6)) {
            case 0 -> type.least();
            case 1 -> type.most();
            case 2 ->
                BigInteger.valueOf(5L * random.nextInt(-2, 3)).max(type.least()).min(type.most());
            default -> new BigInteger(type.width() + 8, random).mod(type.size()).add(type.least());
        };
        return new BigDecimal(units, type.scale());
    }
}
