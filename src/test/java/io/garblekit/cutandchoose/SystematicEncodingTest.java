package io.garblekit.cutandchoose;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Bits;
import io.garblekit.primitive.BchCode;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SystematicEncodingTest {
    @ParameterizedTest
    @CsvSource({"1, 49", "7, 41", "14, 49", "16, 9"})
    void everyNonEmptySumOfRowsIsHeavy(int bits, int distance) {
        for (ProbeResistantEncoding encoding : both(bits, distance)) {
            List<BigInteger> rows = rowsOf(encoding);
            BigInteger sum = BigInteger.ZERO;
            // A Gray code visits every sum with one XOR each.
            for (int step = 1; step < 1 << bits; step++) {
                sum = sum.xor(rows.get(Integer.numberOfTrailingZeros(step)));
                assertThat(sum.bitCount()).isGreaterThanOrEqualTo(distance);
            }
        }
    }

    @Test
    void theWidthsAreTheRecomputedOnes() throws IOException {
        List<String[]> rows = Fixtures.sharedRows("parameters.tsv").stream()
                .filter(row -> row[0].equals("SS13") && row[3].contains("width"))
                .toList();
        assertThat(rows).hasSize(9).allSatisfy(row -> {
            String[] sizes = row[2].split("\\D+", -1);
            int bits = Integer.parseInt(sizes[1]);
            int distance = Integer.parseInt(sizes[2]);
            ProbeResistantEncoding encoding =
                    row[3].contains("BCH") ? new BchEncoding(bits, distance) : new ReedSolomonEncoding(bits, distance);
            assertThat(encoding.encodedBits()).isEqualTo(Integer.parseInt(row[5]));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 128, 4100})
    void encodingsOfOneInputDecodeToItAndVaryInEveryBit(int bits) {
        Coins coins = new Coins(bits);
        Bits input = coins.bits(bits);
        for (ProbeResistantEncoding encoding : both(bits, 49)) {
            List<Bits> encoded = Stream.generate(() -> encoding.encode(input, coins))
                    .limit(40)
                    .toList();
            assertThat(encoded)
                    .allMatch(each -> encoding.decoder().evaluate(each).equals(input));
            assertThat(IntStream.range(0, encoding.encodedBits()))
                    .allMatch(bit -> encoded.stream()
                            .anyMatch(each -> each.get(bit) != encoded.get(0).get(bit)));
        }
    }

    @Test
    void theDecoderIsTheCodesGeneratorMatrix() {
        List<BigInteger> parity = BchCode.of(128, 41).parityRows();
        assertThat(rowsOf(new BchEncoding(128, 41)))
                .isEqualTo(IntStream.range(0, 128)
                        .mapToObj(row -> parity.get(row).shiftLeft(128).setBit(row))
                        .toList());
    }

    @Test
    void aLongInputGoesInBlocksWithFewExtraBitsAndNoAndGate() {
        ProbeResistantEncoding encoding = new BchEncoding(100_000, 49);
        assertThat(encoding.inputBits()).isEqualTo(100_000);
        assertThat(encoding.encodedBits()).isBetween(100_000 + 25 * 200, 108_000);
        assertThat(encoding.decoder().compiled().ands()).isZero();
        assertThat(encoding.decoder().compiled().xors()).isLessThan(50 * 100_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 128, 4096, 8200})
    void decodingInTheClearAgreesWithTheCircuit(int bits) {
        ProbeResistantEncoding encoding = new BchEncoding(bits, 49);
        Bits encoded = new Coins(bits).bits(encoding.encodedBits());
        assertThat(encoding.decode(encoded)).isEqualTo(encoding.decoder().evaluate(encoded));
    }

    private static List<ProbeResistantEncoding> both(int bits, int distance) {
        return List.of(new BchEncoding(bits, distance), new ReedSolomonEncoding(bits, distance));
    }

    private static List<BigInteger> rowsOf(ProbeResistantEncoding encoding) {
        BigInteger[] rows = new BigInteger[encoding.inputBits()];
        Arrays.fill(rows, BigInteger.ZERO);
        IntStream.range(0, encoding.encodedBits()).forEach(column -> {
            Bits decoded = encoding.decoder().evaluate(Bits.of(encoding.encodedBits(), i -> i == column ? 1 : 0));
            Arrays.setAll(rows, row -> decoded.get(row) == 1 ? rows[row].setBit(column) : rows[row]);
        });
        return List.of(rows);
    }
}
