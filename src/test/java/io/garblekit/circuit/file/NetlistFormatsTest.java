package io.garblekit.circuit.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.Job;
import io.garblekit.Protocols;
import io.garblekit.Values;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.Port;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.Protocol;
import io.garblekit.security.InvalidInputException;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Match;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The formats of other tools, from text that is written here. A slash stands for a line break. */
class NetlistFormatsTest {
    /** It adds two numbers, a bit in each cycle, and the garbler gives the first carry. */
    private static final String SERIAL_ADDER = "0 1 0 0 1 1 1 1 0 5/1 2 4 4 7/3 3 2 5 3/6 6 6 8 6/6/8/0";

    static Circuit read(String text, ReadOptions options) throws IOException {
        return CircuitFiles.read(
                new ByteArrayInputStream(text.replace('/', '\n').getBytes(ISO_8859_1)), "file", options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .model m/.inputs x[1] \\/x[0] s/.outputs y/.names x[0] x[1] s y/1-0 1/-11 1/.end               | x s     | y
            .model m/.inputs x[0] x[1] s/.outputs y/.names t y/0 1/.names x[0] x[1] s t/1-0 0/-11 0/.end     | x s     | y
            .model m/.inputs x[0] x[1] s/.outputs y/.subckt $_MUX_ A=x[0] B=x[1] S=s Y=t/.conn t y/.end      | x s     | y
            .model m/.inputs 1a(0) b s/.outputs y/.subckt n p=1a(0) q=b r=s z=y/.end/.model n/.inputs p q r/.outputs z/.names p q r z/1-0 1/-11 1/.end | v1a_0_ b s | y
            aag 6 3 0 1 3/2/4/6/13/12 9 11/8 2 7/10 4 6/i0 x[0]/i1 x[1]/i2 s/o0 y/c/anything                 | x s     | y
            aag 6 3 0 1 3/2/4/6/13/8 2 7/10 4 6/12 9 11                                                      | in0     | out0
            S 0 1/C 2/0 -2/1 -3/M 0 1 2 3/X 3 -3 4/I 4 5/V 5 -2 6/A 6 -3 7/DFFs:/O 7                         | in0 in1 | out0
            0 0 2 1 0 1 3/0 1 3/2 2 4/4 8 14/5                                                               | g_input e_input | o
            """)
    void aMultiplexerKeepsItsNamesAndCostsOneAnd(String text, String inputs, String output) throws IOException {
        Circuit circuit = read(text, ReadOptions.defaults());
        assertThat(circuit.inputs()).extracting(Port::name).containsExactly(inputs.split(" "));
        assertThat(circuit.outputs()).extracting(Port::name).containsExactly(output);
        assertThat(circuit.compiled().ands()).isEqualTo(1);
        for (int row = 0; row < 8; row++) {
            assertThat(circuit.evaluate(Bits.ofNumber(3, BigInteger.valueOf(row)))
                            .get(0))
                    .isEqualTo((row >> (row >> 2)) & 1);
        }
    }

    @Test
    void aBitKeepsItsNumberThoughOthersAreMissing() throws IOException {
        Circuit circuit =
                read(".model m/.inputs price[3]/.outputs y[1]/.names price[3] y[1]/1 1/.end", ReadOptions.defaults());
        assertThat(Fixtures.evaluate(circuit, Values.of("price", 8)).number("y"))
                .isEqualTo(2);
        assertThat(Fixtures.evaluate(circuit, Values.of("price", 7)).number("y"))
                .isEqualTo(0);
    }

    @Test
    void anAdderOfAndGatesGetsItsXorsAndMajoritiesBack() throws IOException {
        StringBuilder blif = new StringBuilder(".model m/.names c0/");
        for (int i = 0; i < 128; i++) {
            blif.append(
                    ".inputs a[I] b[I]/.outputs y[I]/.names a[I] b[I] cI y[I]/100 1/010 1/001 1/111 1/.names a[I] b[I] cI cJ/11- 1/1-1 1/-11 1/"
                            .replace("I", "" + i)
                            .replace("J", "" + (i + 1)));
        }
        Circuit adder = read(blif + ".end", ReadOptions.defaults());
        BigInteger large = BigInteger.TEN.pow(38);
        assertThat(adder.compiled().ands()).isEqualTo(127);
        assertThat(Fixtures.evaluate(adder, Values.of("a", large).and("b", large))
                        .number("y"))
                .isEqualTo(large.shiftLeft(1));
    }

    @Test
    void aChainOfAMillionGatesNeedsNoDeepStack() throws IOException {
        StringBuilder aby = new StringBuilder("S 0/");
        IntStream.range(0, 1_000_001).forEach(i -> aby.append("I " + i + " " + (i + 1) + "/"));
        assertThat(read(aby + "O 1000001", ReadOptions.defaults()).evaluate(Bits.zeros(1)))
                .isEqualTo(Bits.ones(1));
    }

    @Test
    void aLineHasAtMostTwoToTheTwentyWords() throws IOException {
        String outputs = "S 0/O" + " 0".repeat((1 << 20) - 1);
        assertThat(read(outputs, ReadOptions.defaults()).compiled().outputBits())
                .isEqualTo((1 << 20) - 1);
        assertThatThrownBy(() -> read(outputs + " 0", ReadOptions.defaults()))
                .hasMessageContaining("line 2: the line has more than 1048576 words");
    }

    @Test
    void flipFlopsShareTheirLimitWithTheInputs() {
        String full = ".model m/.inputs a[4194303]/.outputs y/.latch a[4194303] y 0/.end";
        assertThatThrownBy(() -> read(full, ReadOptions.defaults().withCycles(2)))
                .hasMessageContaining("its flip-flops and input bits number 4194305 together; the limit is 4194304");
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void scdTakesNewInputsInEachCycle(Protocol protocol) throws IOException {
        ReadOptions options = ReadOptions.defaults().withCycles(40);
        Circuit every = read(SERIAL_ADDER, options.withScdOutputs(ReadOptions.ScdOutputs.EVERY));
        Values garblers = Values.of("g_init", 1).and("g_input", 600_000_000_000L);
        Job job = Job.builder()
                .protocol(protocol)
                .circuit(every)
                .parties("alice", "bob")
                .input("g_init", "alice")
                .input("g_input", "alice")
                .input("e_input", "bob")
                .output("o", "bob")
                .build();
        assertThat(new Match()
                        .run(job, alice -> alice.compute(garblers), bob -> bob.compute(Values.of("e_input", 123_456)))
                        .second()
                        .get()
                        .number("o"))
                .isEqualTo(600_000_123_457L);
        assertThat(every.compiled().ands()).isEqualTo(40);

        Circuit last = read(SERIAL_ADDER, options.withScdOutputs(ReadOptions.ScdOutputs.LAST));
        assertThat(last.output("o").width()).isEqualTo(1);
        assertThat(Fixtures.evaluate(last, garblers.and("e_input", 0)).number("o"))
                .isEqualTo(600_000_000_001L >> 39);
        assertThatThrownBy(() -> read(SERIAL_ADDER, options))
                .hasMessageContaining("scd-outputs=every or scd-outputs=last");
    }

    static Stream<Protocol> protocols() {
        return Protocols.all().stream()
                .filter(protocol -> protocol.roles().size() == 2)
                .map(Protocol.class::cast);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            .model m/.inputs a/.outputs y/.names a t y/11 1/.names y t/0 1/.end | line 4: 'y' depends on itself
            .model m/.inputs a/.outputs y/.gate nand2 A=a Y=y/.end        | line 4: unknown cell 'nand2'
            .model m/.inputs a/.outputs y/.subckt m a=a y=y/.end          | line 4: the module 'm' contains itself
            .model m/.outputs y/.subckt n z=y/.end/.model n/.end          | line 3: 'n' has no port 'z'
            .model m/.inputs a/.outputs y/.names a y/1 1/0 0/.end         | line 6: all rows of one .names must end in the same value
            .model m/.inputs a/.outputs y/.names a y/11 1/.end            | line 5: expected 1 of 0, 1 and -
            .model m/.inputs a/.outputs y/.names a y/1 1                  | line 5: the file ends without .end
            .model m/.inputs a/.outputs y/.latch a y ah a 0/.end          | line 4: 'y' is a latch
            .model m/.inputs a/.outputs y/.latch a y 0/.end               | cycles=N
            .model m/.start_kiss/.end                                     | line 2: unknown command '.start_kiss'
            .model m/.inputs a.b a_b/.end                                 | line 2: 'a.b' and 'a_b' would both be named a_b
            .model m/.inputs a a[0]/.end                                  | line 2: 'a[0]' is declared twice
            .model m/.inputs a[999999999]/.end                            | line 2: the inputs, and the outputs, may have at most 4194304 bits
            aag 99999999 1 0 0 0                                          | line 1: the highest variable is '99999999', but may be at most 16777215
            aag 4194305 1 4194304 1 0                                     | line 1: the number of latches is '4194304', but may be at most 4194303
            aag 2 1 0 1 1/2/4/4 4 2                                       | line 4: wire 4 depends on itself
            aag 2 1 0 1 0/2/4                                             | line 3: wire 4 is read, but nothing drives it
            aag 2 1 0 1 1/2/4                                             | line 3: the file ends where an AND gate is due
            aag 2 1 0 1 0/2/2/4 2 2                                       | line 4: after the gates that the header declares
            aag 1 1 0 0 0 1/2/2                                           | line 1: it has properties or constraints
            aig 2 1 0 1 1/4                                               | the file ends in the AND gate of variable 2
            aig 2 1 0 1 1/4/zz                                            | the AND gate of variable 2 has an operand below 0
            S 0 1/Q 0 1 2/O 2                                             | line 2: unknown gate 'Q'
            S 0 1/A 0 1 1/O 1                                             | line 2: wire 1 is driven twice
            S 0 1/A 0 1 2                                                 | line 2: the file ends without its line of outputs
            0 0 0 0 1 1 0 1 0 1/0/1/17/2                                  | line 4: gate 0 has the unknown type 17
            0 0 0 0 1 1 0 1 0 1/9/1/8/2                                   | line 2: expected a left operand
            0 0 0 0 1 1 1 1 0 1/0/2/8/3/3/-2                              | line 1: it has flip-flops
            {"modules": {"m": {/"cells": {"c": {"type": "$alu"}}}}}       | line 2: unknown cell '$alu'
            {"modules": {"m": {/"cells": {"c": {"type": "$add"}}}}}       | line 2: the cell '$add' lacks its Y
            {"modules": {"m": {/"ports": {"p": {"direction": "inout", "bits": [2]}}}}} | line 2: the port 'p' must be an input or an output
            {"modules": {"m":/[]}}                                        | line 2: this value is not of the kind
            {"modules": {/"m": {                                          | line 2: this is not valid JSON
            {"name": "something else"}                                    | it is JSON, but not a netlist from Yosys's write_json
            library ieee;/use ieee.std_logic_1164.all;                    | this is VHDL
            (edif top/(edifVersion 2 0 0))                                | this is EDIF
            INPUT(1)/OUTPUT(2)                                            | this is the ISCAS bench format
            .i 2/.o 1                                                     | this is Berkeley's PLA format
            autoidx 3/module m                                            | this is Yosys's RTLIL
            1 sort bitvec 8                                               | this is BTOR2
            0 input/1 input                                               | this is Fairplay's SHDL
            \u00dc\u0100                                                | this is JustGarble's binary SCD format
            BZh9                                                          | unpack it first
            """)
    void aBrokenOrForeignFileIsRefusedWithItsCause(String text, String message) {
        assertThatThrownBy(() -> read(text, ReadOptions.defaults()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("file")
                .hasMessageContaining(message);
    }

    @Test
    void modulesThatStandForBillionsOfWiresAreRefusedBeforeTheyAreCopied() {
        String doubling = IntStream.range(0, 40)
                .mapToObj(i -> ".model m%d/.subckt m%d/.subckt m%2$d/.end/".formatted(i, i + 1))
                .collect(Collectors.joining());
        assertThatThrownBy(() -> read(doubling + ".model m40/.end", ReadOptions.defaults()))
                .hasMessageContaining("more than 16777216 wires");
    }

    @Test
    void anOptionThatWouldDoNothingIsRefused() {
        assertThatThrownBy(() -> CircuitFiles.read(
                        Path.of("circuits/adder_64.txt"), ReadOptions.defaults().withCycles(2)))
                .hasMessageContaining("cycles means nothing to Bristol");
    }
}
