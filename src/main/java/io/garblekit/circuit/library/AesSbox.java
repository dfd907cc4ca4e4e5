package io.garblekit.circuit.library;

import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The AES S-box in 32 AND gates and 86 XOR gates. Write x as h·Y + l·Y^16 with h and l in GF(16). Then 1/x is x^16
 * divided by the norm x^17, which lies in GF(16): three products of nine AND gates each, and one inverse of five. The
 * basis and the order of the XOR gates come from a randomised search for few gates.
 */
final class AesSbox {
    private static final int AFFINE_CONSTANT = 0x63;

    /** Signals 0 to 7 are the input, lowest bit first, and each gate adds the next. */
    private static final List<String> PROGRAM = List.of(
            // The linear forms of h and l that the three products need.
            "0^5 8^3 0^2 3^10 6^1 12^7 4^13 13^9 13^10 15^0 14^3 11^15 10^4 20^1 7^21 22^17 23^18 24^7 17^21",
            "11^23 24^21 26^8",
            // The norm: h·l by Karatsuba, plus a linear part.
            "10&24 16&21 13&28 19&17 15&22 11&23 8&26 3&18 9&25 32^35 31^1 30^39 30^38 35^27 31^39 33^36 43^45",
            "33^29 37^46 34^44 36^40 14^49 41^47 42^50",
            // Its inverse in GF(16), and the linear forms of that.
            "48&51 51^52 53^54 56&55 48^56 54^57 59&58 51^59 52&61 51^58 54^52 64&63 55^62 61^54 67^66 65^63",
            "69^48 66^70 60^58 72^64 73^67 70^74 75^68",
            // The inverse of the norm times h, and times l.
            "70&10 74&16 75&13 73&19 76&15 71&11 67&8 66&3 68&9 70&24 74&21 75&28 73&17 76&22 71&23 67&26 66&18",
            "68&25",
            // Back to the AES basis, with the linear part of the affine map.
            "81^91 78^95 82^96 93^97 83^86 87^90 77^99 87^94 92^102 79^89 100^101 92^98 85^89 88^97 88^91 86^103",
            "88^95 80^107 94^98 84^106 104^108 90^113 99^111 78^107 103^115 105^114 105^118 100^109 104^106",
            "112^117 79^116");

    private static final List<Integer> OUTPUTS = List.of(119, 110, 122, 121, 125, 123, 120, 124);

    private static final List<Gate> GATES = Pattern.compile("(\\d+)([&^])(\\d+)")
            .matcher(String.join(" ", PROGRAM))
            .results()
            .map(gate -> new Gate(
                    Integer.parseInt(gate.group(1)), gate.group(2).equals("&"), Integer.parseInt(gate.group(3))))
            .toList();

    private record Gate(int left, boolean isAnd, int right) {}

    private AesSbox() {}

    static Wires apply(Wires input) {
        List<Wire> signals = new ArrayList<>();
        for (int i = 0; i < input.width(); i++) {
            signals.add(input.get(i));
        }
        for (Gate gate : GATES) {
            Wire left = signals.get(gate.left());
            Wire right = signals.get(gate.right());
            signals.add(gate.isAnd() ? left.and(right) : left.xor(right));
        }
        return addConstant(Wires.of(8, i -> signals.get(OUTPUTS.get(i))), AFFINE_CONSTANT);
    }

    static Wires addConstant(Wires value, int constant) {
        return Wires.of(8, i -> ((constant >>> i) & 1) == 1 ? value.get(i).not() : value.get(i));
    }
}
