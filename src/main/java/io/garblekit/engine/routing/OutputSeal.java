package io.garblekit.engine.routing;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Wires;
import io.garblekit.circuit.library.PolynomialMac;
import io.garblekit.memory.Bits;
import io.garblekit.security.CheatingException;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Protects an output that must pass through the other party: a one-time pad and, against a malicious carrier, a one-time
 * MAC of the padded bits. The recipient gives fresh keys as input to each execution: the pad, then the MAC's.
 */
final class OutputSeal {
    /** Extra bits, so that the chance of a forgery adds next to nothing to the protocol's own. */
    private static final int MARGIN = 8;

    private final int plainBits;
    private final @Nullable Circuit mac;
    private final int tagBits;

    /** Without a statistical security there is no MAC: the carrier is trusted to follow the protocol. */
    OutputSeal(int plainBits, OptionalInt security) {
        this.plainBits = plainBits;
        this.mac = plainBits > 0 && security.isPresent()
                ? PolynomialMac.circuit(plainBits, security.getAsInt() + MARGIN)
                : null;
        this.tagBits = mac == null ? 0 : mac.compiled().outputBits();
    }

    int keyBits() {
        return plainBits + 2 * tagBits;
    }

    int sealedBits() {
        return plainBits + tagBits;
    }

    Wires apply(CircuitBuilder builder, Wires plain, Wires keys) {
        Wires padded = plain.xor(keys.slice(0, plainBits));
        return mac == null
                ? padded
                : padded.append(
                        builder.call(mac, keys.slice(plainBits, 2 * tagBits).append(padded)));
    }

    Bits open(Bits sealed, Bits keys) {
        Bits padded = sealed.slice(0, plainBits);
        if (mac != null) {
            Bits tag = mac.evaluate(keys.slice(plainBits, 2 * tagBits).append(padded));
            CheatingException.unless(
                    tag.equals(sealed.slice(plainBits, tagBits)), "the evaluator altered the garbler's output");
        }
        return padded.xor(keys.slice(0, plainBits));
    }
}
