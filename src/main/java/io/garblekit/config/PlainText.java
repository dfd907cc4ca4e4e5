package io.garblekit.config;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** Bytes and whole numbers as people type and read them. They are secrets, so no error quotes one. */
final class PlainText {
    private static final String BITS = "bits:";
    private static final String HEX = "0x";
    private static final int WIDEST_DECIMAL_OUTPUT = 64;
    private static final int MAX_DECIMAL_DIGITS = 100_000;
    private static final Pattern SPACE = Pattern.compile("\\s");
    private static final Pattern HEX_DIGITS = Pattern.compile("[0-9a-f]*");
    private static final Pattern DECIMAL = Pattern.compile("-?[0-9]+");
    private static final Pattern PUNCTUATED = Pattern.compile("-?[0-9'\\h]*+[.,][0-9.,]++");

    private PlainText() {}

    static Bits parse(Port port, String written) {
        String text = written.strip().toLowerCase(Locale.ROOT);
        // Dumps of bytes and bits come wrapped and grouped.
        String joined = SPACE.matcher(text).replaceAll("");
        if (text.startsWith(BITS)) {
            String digits = joined.substring(BITS.length());
            require(digits.matches("[01]*"), port, "may have only 0 and 1 after bits:");
            return port.fromBits(Bits.of(digits.length(), i -> digits.charAt(i) - '0'));
        }
        if (port.format() == Port.Format.BYTES) {
            String digits = joined.startsWith(HEX) ? joined.substring(HEX.length()) : joined;
            require(HEX_DIGITS.matcher(digits).matches(), port, "takes bytes in hex, but has another character");
            require(
                    digits.length() == port.width() / 4,
                    port,
                    "takes " + port.width() / 8 + " bytes (" + port.width() / 4 + " hex digits), but was given "
                            + digits.length() + " digits");
            return port.fromBytes(HexFormat.of().parseHex(digits));
        }
        return port.fromNumber(
                text.startsWith(HEX) ? parseHex(port, joined.substring(HEX.length())) : parseDecimal(port, text));
    }

    /** Bytes in hex; numbers in decimal, but unsigned ones of more than 64 bits in hex after 0x. */
    static String format(Port port, Bits wires) {
        byte[] bytes = port.toBytes(wires);
        if (port.format() == Port.Format.BYTES) {
            return HexFormat.of().formatHex(bytes);
        }
        return port.width() <= WIDEST_DECIMAL_OUTPUT || port.format() == Port.Format.SIGNED_NUMBER
                ? port.toNumber(wires).toString()
                : HEX + HexFormat.of().formatHex(bytes);
    }

    private static BigInteger parseHex(Port port, String digits) {
        require(!digits.isEmpty() && HEX_DIGITS.matcher(digits).matches(), port, "may have only hex digits after 0x");
        return new BigInteger(1, HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits));
    }

    private static BigInteger parseDecimal(Port port, String text) {
        require(
                !PUNCTUATED.matcher(text).matches(),
                port,
                "takes a whole number, with no fraction and no thousands separator; to keep a fraction, all parties"
                        + " count in a smaller unit, such as cents");
        require(DECIMAL.matcher(text).matches(), port, "takes a number: decimal digits, or hex digits after 0x");
        require(
                text.length() == 1 || !text.startsWith("0"),
                port,
                "starts with 0, so it may be hex or binary: write 0x or bits: before it, or drop the zeros");
        require(text.length() <= MAX_DECIMAL_DIGITS, port, "is too long for decimal; write it in hex after 0x");
        return new BigInteger(text);
    }

    private static void require(boolean held, Port port, String otherwise) {
        if (!held) {
            throw new InvalidInputException("the input " + port.name() + " " + otherwise);
        }
    }
}
