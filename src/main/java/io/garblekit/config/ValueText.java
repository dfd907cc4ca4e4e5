package io.garblekit.config;

import io.garblekit.circuit.Port;
import io.garblekit.circuit.Type;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The values of ports as people type and read them. They are secrets, so no error quotes one. */
public final class ValueText {
    /** A file that holds one value may be this large. */
    public static final int MAX_FILE_BYTES = 4 * Port.MAX_WIDTH;

    private static final String BITS = "bits:";

    private ValueText() {}

    public static Bits parse(Port port, String written) {
        if (port.type().isEmpty() || isRaw(port, written)) {
            return PlainText.parse(port, written);
        }
        Type<?> type = port.type().get();
        try {
            return type.encode(TypedText.parse(type, written));
        } catch (InvalidInputException e) {
            throw new InvalidInputException("the input " + port.name() + " " + e.getMessage(), e);
        }
    }

    /** Wires that are no value of the port's type, which an imported circuit may give, come out as bits. */
    public static String format(Port port, Bits wires) {
        if (port.type().isEmpty()) {
            return PlainText.format(port, wires);
        }
        try {
            String text = TypedText.format(port.toValue(wires));
            return port.fromValue(port.toValue(wires)).equals(wires) ? text : BITS + formatBits(wires);
        } catch (InvalidInputException noValue) {
            return BITS + formatBits(wires);
        }
    }

    public static String formatBits(Bits wires) {
        return IntStream.range(0, wires.length())
                .mapToObj(i -> Integer.toString(wires.get(i)))
                .collect(Collectors.joining());
    }

    /** Returns whether the text gives each of the port's wires. */
    public static boolean isRaw(Port port, String text) {
        return text.startsWith(BITS) && text.length() == BITS.length() + port.width();
    }
}
