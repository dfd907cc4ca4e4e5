package io.garblekit.circuit.library;

import static io.garblekit.testing.Fixtures.evaluate;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Outputs;
import io.garblekit.Values;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.circuit.file.BristolWriter;
import io.garblekit.memory.Bits;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in circuits against the JDK, on random inputs. */
class CatalogueTest {
    private final Coins coins = new Coins(1);

    @ParameterizedTest
    @CsvSource({"aes128, 16", "aes256, 32"})
    void aesAndItsSplitForm(String name, int keyBytes) {
        Circuit whole = Catalogue.build(name);
        Circuit split = Catalogue.build(name + "-split");
        // 20,000 S-box evaluations leave none of its 256 inputs out.
        for (int trial = 0; trial < 100; trial++) {
            byte[] key = coins.bytes(keyBytes);
            byte[] block = coins.bytes(16);
            assertThat(evaluate(whole, Values.of("key", key).and("block", block))
                            .bytes("ciphertext"))
                    .isEqualTo(
                            evaluate(split, sharesOf(key).and("block", block)).bytes("ciphertext"))
                    .isEqualTo(Fixtures.jdkAes(key, block));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void aesOnManyBlocksAndCbcMac(int blocks) throws GeneralSecurityException {
        byte[] key = coins.bytes(16);
        byte[] data = coins.bytes(16 * blocks);
        assertThat(evaluate(
                                Catalogue.build("aes128-blocks:" + blocks),
                                Values.of("key", key).and("blocks", data))
                        .bytes("ciphertext"))
                .isEqualTo(Fixtures.jdkAes(key, data));
        Cipher cbc = Cipher.getInstance("AES/CBC/NoPadding");
        cbc.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(new byte[16]));
        assertThat(evaluate(
                                Catalogue.build("aes128-cbc-mac:" + blocks),
                                Values.of("key", key).and("message", data))
                        .bytes("tag"))
                .isEqualTo(Arrays.copyOfRange(cbc.doFinal(data), data.length - 16, data.length));
    }

    @ParameterizedTest
    @CsvSource({"sha256, SHA-256", "sha1, SHA-1", "md5, MD5"})
    void hashesAtEveryPaddingBoundary(String name, String algorithm) throws NoSuchAlgorithmException {
        for (int length : new int[] {0, 1, 55, 56, 64, 119, 120, 300}) {
            byte[] message = coins.bytes(length);
            assertThat(evaluate(Catalogue.build(name + ":" + length), Values.of("message", message))
                            .bytes("digest"))
                    .isEqualTo(MessageDigest.getInstance(algorithm).digest(message));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 32, 150})
    void splitKeyHmac(int length) throws GeneralSecurityException {
        byte[] key = coins.bytes(32);
        byte[] message = coins.bytes(length);
        Mac jdk = Mac.getInstance("HmacSHA256");
        jdk.init(new SecretKeySpec(key, "HmacSHA256"));
        assertThat(evaluate(
                                Catalogue.build("hmac-sha256-split:" + length),
                                sharesOf(key).and("message", message))
                        .bytes("tag"))
                .isEqualTo(jdk.doFinal(message));
    }

    @Test
    void theGateCountsAreTheKnownBest() {
        assertThat(Circuits.aes128().compiled().ands()).isLessThanOrEqualTo(6400);
        assertThat(Circuits.sha256Compression().compiled().ands()).isLessThanOrEqualTo(22_573);
    }

    @Test
    void adderComparisonAndHammingDistance() {
        for (int trial = 0; trial < 30; trial++) {
            long a = coins.nextLong();
            long b = trial == 0 ? a : coins.nextLong();
            Values both = Values.of("a", new BigInteger(Long.toUnsignedString(a)))
                    .and("b", new BigInteger(Long.toUnsignedString(b)));
            assertThat(evaluate(Catalogue.build("adder"), both).number("sum").longValue())
                    .isEqualTo(a + b);
            assertThat(evaluate(Catalogue.build("compare:64"), both).number("greater"))
                    .isEqualTo(Long.compareUnsigned(a, b) > 0 ? 1 : 0);
            assertThat(evaluate(Catalogue.build("hamming:64"), both).number("distance"))
                    .isEqualTo(Long.bitCount(a ^ b));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "7, 1", "64, 1", "31, 2", "8, 8"})
    void editDistance(int symbols, int symbolBits) {
        Circuit circuit = Catalogue.build("edit-distance:" + symbols + ":" + symbolBits);
        for (int trial = 0; trial < 100; trial++) {
            int[] a = coins.ints(symbols, 0, Math.min(5, 1 << symbolBits)).toArray();
            int[] b = coins.ints(symbols, 0, Math.min(5, 1 << symbolBits)).toArray();
            Function<int[], Bits> wires =
                    string -> Bits.of(symbols * symbolBits, i -> string[i / symbolBits] >>> (i % symbolBits));
            assertThat(evaluate(circuit, Values.of("a", wires.apply(a)).and("b", wires.apply(b)))
                            .number("distance"))
                    .isEqualTo(levenshtein(a, b));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8, 33})
    void modularExponentiation(int bits) {
        Circuit circuit = Catalogue.build("modexp:" + bits);
        for (int trial = 0; trial < 150; trial++) {
            BigInteger base = new BigInteger(bits, coins);
            BigInteger exponent = new BigInteger(bits, coins);
            BigInteger modulus = new BigInteger(trial % 2 == 0 ? bits : 1 + coins.nextInt(bits), coins);
            assertThat(evaluate(
                                    circuit,
                                    Values.of("base", base)
                                            .and("exponent", exponent)
                                            .and("modulus", modulus))
                            .number("result"))
                    .isEqualTo(base.modPow(exponent, modulus.signum() == 0 ? BigInteger.ONE.shiftLeft(bits) : modulus));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 9})
    void secondPriceAuction(int bidders) {
        Circuit circuit = Catalogue.build("auction:" + bidders + ":4");
        for (int trial = 0; trial < 200; trial++) {
            List<Integer> bids = coins.ints(bidders, 0, 16).boxed().toList();
            Values values = Values.none();
            for (int i = 0; i < bidders; i++) {
                values = values.and("bid" + i, bids.get(i));
            }
            Outputs outputs = evaluate(circuit, values);
            assertThat(outputs.number("winner")).isEqualTo(bids.indexOf(Collections.max(bids)));
            assertThat(outputs.number("price"))
                    .isEqualTo(bids.stream().sorted().toList().get(bidders - 2).intValue());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"edit-distance:4095", "modexp:256"})
    void hugeCircuitsStaySmall(String name) {
        CompiledCircuit circuit = Catalogue.build(name).compiled();
        Set<Segment> distinct = new HashSet<>();
        circuit.forEachSegment(distinct::add);
        assertThat(circuit.ands()).isGreaterThan(100_000_000);
        assertThat(distinct.stream()
                        .mapToLong(segment -> segment.code().capacity())
                        .sum())
                .isLessThan(10_000_000);
        assertThat(circuit.slots()).isLessThan(100_000);
    }

    @Test
    void theShippedFilesAreWhatTheBuilderMakes(@TempDir Path folder) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("circuits"))) {
            assertThat(files.toList()).hasSizeGreaterThan(4).allSatisfy(file -> {
                String name = file.getFileName().toString().replace(".txt", "").replace('_', ':');
                StringWriter text = new StringWriter();
                BristolWriter.write(Catalogue.build(name), text);
                assertThat(Files.mismatch(file, Files.writeString(folder.resolve("built"), text.toString())))
                        .as(name)
                        .isEqualTo(-1);
            });
        }
    }

    private Values sharesOf(byte[] key) {
        byte[] first = coins.bytes(key.length);
        byte[] second = new byte[key.length];
        for (int i = 0; i < second.length; i++) {
            second[i] = (byte) (key[i] ^ first[i]);
        }
        return Values.of("key1", first).and("key2", second);
    }

    private static int levenshtein(int[] a, int[] b) {
        int[][] table = new int[a.length + 1][b.length + 1];
        for (int i = 0; i <= a.length; i++) {
            for (int j = 0; j <= b.length; j++) {
                table[i][j] = i == 0 || j == 0
                        ? i + j
                        : Math.min(
                                table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1),
                                1 + Math.min(table[i - 1][j], table[i][j - 1]));
            }
        }
        return table[a.length][b.length];
    }
}
