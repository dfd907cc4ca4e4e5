package io.garblekit.testing;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Bits;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A seeded random circuit with inputs {@code x} and {@code y}, and a reference that uses neither builder nor compiler. */
public record RandomCircuit(Circuit circuit, UnaryOperator<Bits> reference) {
    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    public static RandomCircuit of(long seed, int xBits, int yBits, int gates, int outputBits) {
        Random random = new Random(seed);
        CircuitBuilder builder = new CircuitBuilder();
        Wires inputs = builder.input("x", xBits, FORMAT).append(builder.input("y", yBits, FORMAT));
        List<Wire> wires = new ArrayList<>(List.of(builder.constant(false), builder.constant(true)));
        IntStream.range(0, inputs.width()).forEach(i -> wires.add(inputs.get(i)));

        int[][] program = new int[gates][];
        for (int g = 0; g < gates; g++) {
            // Recent wires give depth, and old ones keep slots alive.
            int a = wires.size() - 1 - random.nextInt(Math.min(wires.size(), 12));
            int b = random.nextInt(wires.size());
            int kind = random.nextInt(7);
            program[g] = new int[] {kind, a, b};
            wires.add(
                    switch (kind) {
                        case 0 -> wires.get(a).not();
                        case 1 -> wires.get(a).or(wires.get(b));
                        case 2, 3 -> wires.get(a).and(wires.get(b));
                        default -> wires.get(a).xor(wires.get(b));
                    });
        }
        int[] outputs = random.ints(outputBits, 0, wires.size()).toArray();
        builder.output("z", Wires.of(outputBits, i -> wires.get(outputs[i])), FORMAT);
        return new RandomCircuit(builder.build(), input -> interpret(program, outputs, input));
    }

    private static Bits interpret(int[][] program, int[] outputs, Bits input) {
        int[] values = new int[2 + input.length() + program.length];
        values[1] = 1;
        int next = 2;
        for (int i = 0; i < input.length(); i++) {
            values[next++] = input.get(i);
        }
        for (int[] gate : program) {
            int a = values[gate[1]];
            int b = values[gate[2]];
            values[next++] = switch (gate[0]) {
                case 0 -> 1 - a;
                case 1 -> a | b;
                case 2, 3 -> a & b;
                default -> a ^ b;
            };
        }
        return Bits.of(outputs.length, i -> values[outputs[i]]);
    }
}
