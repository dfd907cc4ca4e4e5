package io.garblekit.circuit.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Values;
import io.garblekit.circuit.Circuit;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Polynomials;
import java.math.BigInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolynomialMacTest {
    private final Coins coins = new Coins(1);

    @ParameterizedTest
    @CsvSource({"1, 48, 64", "64, 48, 64", "200, 48, 64", "200, 88, 128"})
    void theMacIsThePolynomialThatItClaims(int messageBits, int security, int width) {
        Circuit mac = PolynomialMac.circuit(messageBits, security);
        BigInteger modulus = width == 64 ? Polynomials.GF_64 : Polynomials.GF_128;
        BigInteger a = new BigInteger(width, coins);
        BigInteger b = new BigInteger(width, coins);
        BigInteger message = new BigInteger(messageBits, coins).setBit(0);

        BigInteger sum = BigInteger.ZERO;
        for (int first = 0; first < messageBits; first += width) {
            sum = Polynomials.multiply(
                    sum.xor(message.shiftRight(first).mod(BigInteger.ONE.shiftLeft(width))), a, modulus);
        }
        assertThat(Fixtures.evaluate(mac, Values.of("a", a).and("b", b).and("message", message))
                        .number("tag"))
                .isEqualTo(sum.xor(b));
    }
}
