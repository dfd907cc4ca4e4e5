package io.garblekit.circuit.file;

import static io.garblekit.testing.Fixtures.bits;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.circuit.Circuit;
import io.garblekit.security.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CircuitFilesTest {

    /** out = (a AND b, NOT (a XOR b)) */
    private static final String FASHION = "3 5\n2 1 1\n1 2\n\n2 1 0 1 2 XOR\n2 1 0 1 3 AND\n1 1 2 4 INV\n";

    @TempDir
    Path folder;

    @Test
    void filesAsPeopleSaveThemGiveTheSameCircuit() throws IOException {
        Circuit clean = parse(FASHION);
        assertThat(Stream.of("00", "10", "01", "11").map(input -> clean.evaluate(bits(input))))
                .containsExactly(bits("01"), bits("00"), bits("00"), bits("11"));
        List<byte[]> variants = List.of(
                gzip(FASHION),
                FASHION.replace("\n", "\r\n").getBytes(UTF_8),
                FASHION.replace("\n", "\r").getBytes(UTF_8),
                ("\ufeff" + FASHION).getBytes(UTF_8),
                ("\ufeff" + FASHION).getBytes(StandardCharsets.UTF_16LE),
                FASHION.replace(" ", " \t").strip().getBytes(UTF_8),
                ("# a title\n" + FASHION.replace("\n", " # why\n\n")).getBytes(UTF_8),
                FASHION.toLowerCase(Locale.ROOT).getBytes(UTF_8),
                FASHION.replace("2 1 1\n1 2\n", "1 1 2\n").getBytes(UTF_8));
        for (byte[] variant : variants) {
            Circuit circuit = CircuitFiles.read(Files.write(folder.resolve("c"), variant));
            assertThat(circuit.compiled().digest()).isEqualTo(clean.compiled().digest());
        }
    }

    @Test
    void theOtherGatesAreRead() throws IOException {
        Circuit circuit = parse("4 7\n1 2\n1 5\n1 1 1 2 EQ\n1 1 0 3 EQW\n2 1 0 1 4 OR\n4 2 0 1 2 0 5 6 MAND\n");
        assertThat(circuit.evaluate(bits("10"))).isEqualTo(bits("11110"));
        assertThat(circuit.evaluate(bits("01"))).isEqualTo(bits("10100"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    3 5           | 3 5 7         | line 1: a Bristol file starts with two numbers
                    3 5           | 3 9999999999  | line 1: the number of wires is '9999999999', but may be at most
                    3 5           | 4 5           | line 7: the header declares 4 gates, but the file ends after 3
                    3 5           | 2 5           | line 7: the header declares only 2 gates
                    3 5           | 3 6           | no gate sets output wire 5
                    2 1 1         | 2 1           | line 2: the header declares 2 inputs, but gives 1
                    2 1 1         | 2 9 9         | line 2: the inputs need 18 wires
                    0 1 2 XOR     | 0 NaN 2 XOR   | line 5: expected a wire number, but found 'NaN'
                    0 1 2 XOR     | 0 3 2 XOR     | line 5: wire 3 is read before
                    0 1 2 XOR     | 0 1 1 XOR     | line 5: wire 1 is set twice
                    0 1 2 XOR     | 0 1 7 XOR     | line 5: a wire number is '7', but may be at most 4
                    0 1 2 XOR     | 0 1 2 NAND    | line 5: unknown gate 'NAND'
                    0 1 2 XOR     | 0 1 XOR       | line 5: the gate needs 3 wires
                    1 1 2 4 INV   | 1 1 2 4 AND   | line 7: AND takes 2 input(s)
                    """)
    void aBrokenFileIsRefusedWithItsLineAndCause(String part, String replacement, String message) {
        assertThatThrownBy(() -> parse(FASHION.replace(part, replacement)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aDamagedGzipFileIsNamed() throws IOException {
        Path file = Files.write(folder.resolve("c.gz"), Arrays.copyOf(gzip(FASHION), 30));
        assertThatThrownBy(() -> CircuitFiles.read(file))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("cannot read the circuit file");
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static Circuit parse(String text) throws IOException {
        return CircuitFiles.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "test", ReadOptions.defaults());
    }
}
