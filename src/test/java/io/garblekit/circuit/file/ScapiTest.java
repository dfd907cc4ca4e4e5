package io.garblekit.circuit.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.Port;
import io.garblekit.memory.Bits;
import io.garblekit.testing.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScapiTest {
    /** Party 1 has wire 7 and party 2 wire 3; the output is wire 9. */
    private static final String ONE_GATE = "1 2\n1 1 7\n2 1 3\n1 9\n2 1 7 3 9 0001\n";

    @Test
    void everyTruthTableOfTwoAndThreeInputsIsRead() throws IOException {
        for (int inputs = 2; inputs <= 3; inputs++) {
            int rows = 1 << inputs;
            String operands = inputs == 2 ? "0 1" : "0 1 2";
            for (int number = 0; number < 1 << rows; number++) {
                String table = Integer.toBinaryString(number | (1 << rows)).substring(1);
                Circuit circuit = parse(
                        "1 1 1 " + inputs + " " + operands + " 1 9 " + inputs + " 1 " + operands + " 9 " + table,
                        ReadOptions.defaults());
                assertThat(circuit.compiled().ands()).isLessThanOrEqualTo(inputs == 2 ? 1 : 3);
                for (int row = 0; row < rows; row++) {
                    Bits operandBits =
                            Fixtures.bits(Integer.toBinaryString(row | rows).substring(1));
                    assertThat(circuit.evaluate(operandBits)).isEqualTo(Fixtures.bits(table.substring(row, row + 1)));
                }
            }
        }
    }

    @Test
    void bothOutputLayoutsAreTold() throws IOException {
        assertThat(parse(ONE_GATE, ReadOptions.defaults()).outputs())
                .extracting(Port::width)
                .containsExactly(1);
        Circuit perParty = parse(
                ONE_GATE.replace("\n1 9\n", "\n1 2 9 7 # shared, and an input\r\n2 1 9\n"), ReadOptions.defaults());
        assertThat(perParty.outputs()).extracting(Port::width).containsExactly(2, 1);
        assertThat(perParty.evaluate(Fixtures.bits("10"))).isEqualTo(Fixtures.bits("010"));
    }

    @Test
    void aFileThatFitsBothLayoutsNeedsTheOption() throws IOException {
        // "1 0" is one output, wire 0; or it is party 1 with no outputs.
        String either = "1 1\n1 1 0\n1 0\n1 1 0 5 10\n";
        assertThatThrownBy(() -> parse(either, ReadOptions.defaults()))
                .hasMessageContaining("scapi-outputs=single or per-party");
        assertThat(parse(either, ReadOptions.defaults().withOutputLists(ReadOptions.OutputLists.SINGLE))
                        .outputs())
                .extracting(Port::width)
                .containsExactly(1);
        assertThat(parse(either, ReadOptions.defaults().withOutputLists(ReadOptions.OutputLists.PER_PARTY))
                        .outputs())
                .extracting(Port::width)
                .containsExactly(0);
    }

    @Test
    void theAmbiguousOneInputGateIsNeverGuessed() throws IOException {
        String text = ONE_GATE.replace("2 1 7 3 9 0001", "1 1 7 9 01");
        assertThatThrownBy(() -> parse(text, ReadOptions.defaults()))
                .hasMessageContaining("line 5")
                .hasMessageContaining("scapi-01=copy or scapi-01=not");
        Bits input = Fixtures.bits("10");
        assertThat(parse(text, ReadOptions.defaults().withTable01(ReadOptions.Table01.COPY))
                        .evaluate(input))
                .isEqualTo(Bits.ones(1));
        assertThat(parse(text, ReadOptions.defaults().withTable01(ReadOptions.Table01.NOT))
                        .evaluate(input))
                .isEqualTo(Bits.zeros(1));
    }

    @ParameterizedTest
    @CsvSource({
        "0001, 001, line 5: expected a truth table of 4",
        "0001, 0001 2, line 5: the header declares only 1 gates",
        "7 3 9, 7 4 9, line 5: wire 4 is read before",
        "7 3 9, 7 3 3, line 5: wire 3 is set twice",
        "7 3 9, 7 3 8, line 4: wire 9 is an output",
        "2 1 3, 2 1 x, line 3: expected a wire number",
        "1 2, 5000000000 2, line 1: the number of gates"
    })
    void aBrokenFileIsRefusedWithItsLineAndCause(String part, String replacement, String message) {
        assertThatThrownBy(() -> parse(ONE_GATE.replace(part, replacement), ReadOptions.defaults()))
                .hasMessageContaining(message);
    }

    private static Circuit parse(String text, ReadOptions options) throws IOException {
        return CircuitFiles.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "test", options);
    }
}
