package io.garblekit.circuit.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Outputs;
import io.garblekit.Values;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.bristol.BristolWriter;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Polynomials;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CircuitsTest {
    private final Coins coins = new Coins(1);

    @Test
    void aesEqualsTheJdksInAtMost6400Ands() {
        assertThat(Fixtures.AES.compiled().ands()).isLessThanOrEqualTo(6400);
        assertThat(encrypt(Fixtures.AES, Values.of("key", Fixtures.hex(Fixtures.KEY)), Fixtures.hex(Fixtures.BLOCK)))
                .isEqualTo(Fixtures.hex(Fixtures.CIPHERTEXT));
        // 20,000 S-box evaluations leave none of its 256 inputs out.
        for (int trial = 0; trial < 100; trial++) {
            byte[] key = coins.bytes(16);
            byte[] block = coins.bytes(16);
            assertThat(encrypt(Fixtures.AES, Values.of("key", key), block)).isEqualTo(Fixtures.jdkAes(key, block));
        }
    }

    @Test
    void splitAesUsesTheXorOfItsKeys() {
        byte[] key = coins.bytes(16);
        byte[] first = coins.bytes(16);
        byte[] second = new byte[16];
        for (int i = 0; i < second.length; i++) {
            second[i] = (byte) (key[i] ^ first[i]);
        }
        byte[] block = coins.bytes(16);
        assertThat(encrypt(Circuits.aes128Split(), Values.of("key1", first).and("key2", second), block))
                .isEqualTo(Fixtures.jdkAes(key, block));
    }

    @Test
    void theShippedFileIsWhatTheBuilderMakes(@TempDir Path folder) throws IOException {
        StringWriter text = new StringWriter();
        BristolWriter.write(Fixtures.AES, text);
        assertThat(Files.mismatch(
                        Path.of("circuits/aes128.txt"), Files.writeString(folder.resolve("aes"), text.toString())))
                .isEqualTo(-1);
    }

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
        assertThat(evaluate(mac, Values.of("a", a).and("b", b).and("message", message))
                        .number("tag"))
                .isEqualTo(sum.xor(b));
    }

    private static byte[] encrypt(Circuit aes, Values keys, byte[] block) {
        return evaluate(aes, keys.and("block", block)).bytes("ciphertext");
    }

    private static Outputs evaluate(Circuit circuit, Values values) {
        return new Outputs(circuit.outputs(), circuit.evaluate(values.toWires(circuit.inputs(), "the test")));
    }
}
