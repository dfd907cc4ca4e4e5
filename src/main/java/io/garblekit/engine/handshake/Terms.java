package io.garblekit.engine.handshake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.security.PeerException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/** Named terms that both parties must hold alike, in a message of fixed size. A mismatch names the first that differs. */
public final class Terms {
    private static final int LONGEST_VALUE = 160;

    private final Map<String, String> terms = new LinkedHashMap<>();

    /** A long value is cut, and ends with its digest. */
    public Terms add(String name, Object value) {
        String text = value.toString();
        if (text.length() > LONGEST_VALUE) {
            String digest = digestOf(text);
            text = text.substring(0, LONGEST_VALUE - digest.length() - 4) + "... " + digest;
        }
        terms.put(name, text);
        return this;
    }

    public static String digestOf(String text) {
        return HexFormat.of().formatHex(Domain.of("term").child(text).tag());
    }

    String digest() {
        return digestOf(terms.toString());
    }

    /** Lines of {@code name=value}, padded with zeros. */
    public Buffer writeTo(Buffer message) {
        StringBuilder text = new StringBuilder();
        terms.forEach(
                (name, value) -> text.append(name).append('=').append(value).append('\n'));
        return message.put(0, text.toString().getBytes(US_ASCII));
    }

    public static Map<String, String> read(byte[] message) {
        Map<String, String> theirs = new HashMap<>();
        for (String line : new String(message, ISO_8859_1).split("\n", -1)) {
            int equals = line.indexOf('=');
            if (equals > 0) {
                theirs.put(line.substring(0, equals), line.substring(equals + 1));
            }
        }
        return theirs;
    }

    public void requireSameAs(Map<String, String> theirs, String self, String peer) {
        terms.forEach((name, own) -> {
            String other = theirs.getOrDefault(name, "nothing");
            if (!own.equals(other)) {
                throw new Mismatch("the parties differ in " + name + ": " + self + " has " + shown(own) + ", and "
                        + peer + " has " + shown(other));
            }
        });
    }

    private static String shown(String value) {
        String text = PeerException.printable(value.substring(0, Math.min(value.length(), LONGEST_VALUE)));
        return text.replaceAll("([0-9a-f]{12})[0-9a-f]{52}", "$1...");
    }

    /** Its message is public, so the peer may be told. */
    public static final class Mismatch extends RuntimeException {
        public Mismatch(String message) {
            super(message);
        }
    }
}
