package io.garblekit.circuit.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.Outputs;
import io.garblekit.Values;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Signal;
import io.garblekit.circuit.UInt;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.YosysTool;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class VerilogTest {
    private static final String COUNTER = """
            module m(input clk, input rst_n, input [7:0] step, output [7:0] total, output reg [7:0] every_other, output reg [3:0] ticks);
              reg [7:0] sum;
              assign total = sum;
              always @(posedge clk or negedge rst_n) if (!rst_n) sum <= 100; else sum <= sum + step;
              always @(posedge clk) if (!rst_n) ticks <= 5; else ticks <= ticks + 1;
              always @(posedge clk) if (!rst_n) every_other <= 1; else if (ticks[0]) every_other <= every_other + step;
            endmodule
            """;

    @TempDir
    Path folder;

    private YosysTool yosys;

    @BeforeEach
    void findYosys() {
        YosysTool.assumeInstalled();
        yosys = new YosysTool(folder);
    }

    static Stream<Arguments> operations() {
        return Stream.of(
                operation("[31:0] y", "a + b", UInt::add),
                operation("[31:0] y", "a - b", UInt::subtract),
                operation("y", "a > b", UInt::greaterThan),
                operation("y", "a[7:0] >= 100", (a, b) -> a.resize(8).atLeast(100)),
                operation(
                        "y",
                        "$signed(a[7:0]) < $signed(b[7:0]) + 0",
                        (a, b) -> a.resize(8).asSigned().lessThan(b.resize(8).asSigned())),
                operation("[31:0] y", "a * b", UInt::multiply),
                operation("[31:0] y", "1000 * a", (a, b) -> a.multiply(1000)),
                operation("[31:0] y", "a / b", UInt::divide),
                operation("[31:0] y", "a < b ? a : b", UInt::min));
    }

    private static Arguments operation(String output, String expression, BiFunction<UInt, UInt, Signal<?>> java) {
        return Arguments.of(expression, output, java);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("operations")
    void arithmeticCostsWhatItDoesInTheBuilder(
            String expression, String output, BiFunction<UInt, UInt, Signal<?>> java) {
        CircuitBuilder builder = new CircuitBuilder();
        builder.output("y", java.apply(builder.unsigned("a", 32), builder.unsigned("b", 32)));
        assertAlike(
                read("module m(input [31:0] a, b, output " + output + "); assign y = " + expression + "; endmodule"),
                builder.build());
    }

    @Test
    void theExamplesRuleCostsWhatItDoesInTheBuilder() {
        CircuitBuilder builder = new CircuitBuilder();
        UInt incomeWeight = builder.unsigned("income_weight", 8);
        UInt debtWeight = builder.unsigned("debt_weight", 8);
        UInt bar = builder.unsigned("bar", 24);
        UInt credit = builder.unsigned("income", 16).resize(24).multiply(incomeWeight);
        UInt burden = builder.unsigned("debt", 16).resize(24).multiply(debtWeight);
        UInt defaults = builder.unsigned("defaults", 4);
        UInt balance = credit.greaterThan(burden).select(credit.subtract(burden), credit.constant(0));
        UInt score = defaults.equalTo(0).select(balance, balance.shiftRight(1));
        builder.output("approved", defaults.lessThan(3).and(score.atLeast(bar)));
        assertAlike(CircuitFiles.read(Path.of("examples/loan/loan.v")), builder.build());
    }

    @Test
    void powersFollowVerilogsRules() {
        Circuit circuit =
                read("module m(input signed [3:0] a, b, output signed [11:0] y); assign y = a ** b; endmodule");
        for (int[] row : new int[][] {{3, 4, 81}, {-2, 5, -32}, {5, 0, 1}, {-1, -3, -1}, {1, -2, 1}, {2, -1, 0}}) {
            assertThat(Fixtures.evaluate(circuit, Values.of("a", row[0]).and("b", row[1]))
                            .number("y"))
                    .isEqualTo(row[2]);
        }
    }

    @Test
    void anXIsZeroAndEqualsNoWire() {
        Circuit circuit = read(
                "module m(input [7:0] a, input allowed, output [7:0] y, z);\r// no more than a guard\rassign y = allowed ? a : 8'bx; assign z = ^a === 1'bx ? 0 : a; endmodule");
        Outputs outputs = Fixtures.evaluate(circuit, Values.of("a", 3).and("allowed", 0));
        assertThat(outputs.number("y")).isEqualTo(0);
        assertThat(outputs.number("z")).isEqualTo(3);
    }

    @Test
    void aTableCanBeFilledByAnInitialBlock() {
        Circuit circuit = read(
                "module m(input [3:0] a, output [7:0] y); reg [7:0] t[0:15]; integer i; initial for (i = 0; i < 16; i = i + 1) t[i] = i * i; assign y = t[a]; endmodule");
        assertThat(Fixtures.evaluate(circuit, Values.of("a", 13)).number("y")).isEqualTo(169);
    }

    @Test
    void nestedConditionsCostWhatTheyDoInTheBuilder() {
        CircuitBuilder builder = new CircuitBuilder();
        UInt a = builder.unsigned("a", 32);
        UInt b = builder.unsigned("b", 32);
        UInt c = builder.unsigned("c", 3);
        builder.output("y", c.bit(0).select(a, c.bit(1).select(b, c.bit(2).select(a.add(b), a.xor(b)))));
        assertAlike(read("""
        module m(input [31:0] a, b, input [2:0] c, output reg [31:0] y);
          always @* if (c[0]) y = a; else if (c[1]) y = b; else if (c[2]) y = a + b; else y = a ^ b;
        endmodule
        """), builder.build());
        assertAlike(read("""
        module m(input [31:0] a, b, input [2:0] c, output reg [31:0] y);
          always @* case (c[1:0]) 0: if (c[2]) y = a + b; else y = a ^ b; 2: y = b; default: y = a; endcase
        endmodule
        """), builder.build());
    }

    @Test
    void oneBitOfAWordMayFeedAnother() {
        Circuit circuit = read("""
                module m(input [3:0] a, b, output [3:0] y);
                  wire [4:0] c;
                  assign c = {a & b | (a ^ b) & c[3:0], 1'b0};
                  assign y = a ^ b ^ c[3:0];
                endmodule
                """);
        assertThat(Fixtures.evaluate(circuit, Values.of("a", 7).and("b", 5)).number("y"))
                .isEqualTo(12);
        assertThat(circuit.compiled().ands()).isEqualTo(3);
    }

    @Test
    void constantsUnusedInputsAndPlainWiresWorkInEveryForm() {
        for (Path file : yosys.allForms(
                "module m(input [3:0] price, unused, output [3:0] same, output [2:0] five); assign same = price; assign five = 5; endmodule")) {
            Outputs outputs = Fixtures.evaluate(
                    CircuitFiles.read(file), Values.of("price", 9).and("unused", 1));
            assertThat(List.of(
                            outputs.number("same").intValue(),
                            outputs.number("five").intValue()))
                    .as(file.toString())
                    .containsExactly(9, 5);
        }
    }

    @Test
    void flipFlopsRunTheStatedCyclesAfterTheirResetInEveryForm() {
        for (Path file : yosys.allForms(COUNTER)) {
            Circuit circuit =
                    CircuitFiles.read(file, ReadOptions.defaults().withCycles(7).withReset("!rst_n"));
            // AIGER does not say which input is the clock.
            Values step = Values.of("step", 3);
            Outputs outputs =
                    Fixtures.evaluate(circuit, file.toString().matches(".*\\.a[ai]g") ? step.and("clk", 0) : step);
            assertThat(Stream.of("total", "every_other", "ticks")
                            .map(name -> outputs.number(name).intValue()))
                    .as(file.toString())
                    .containsExactly(121, 13, 12);
        }
    }

    @Test
    void aBillionCyclesTakeTheMemoryOfOne() {
        Path file = yosys.write("counter.v", COUNTER);
        ReadOptions options = ReadOptions.defaults().withReset("!rst_n");
        CompiledCircuit few = CircuitFiles.read(file, options.withCycles(2)).compiled();
        CompiledCircuit many =
                CircuitFiles.read(file, options.withCycles(1_000_000_000)).compiled();
        assertThat(many.slots()).isEqualTo(few.slots());
        assertThat(many.ands()).isGreaterThan(10_000_000_000L);
    }

    @Test
    void initialValuesMemoriesAndIncludedFilesAreRead() {
        yosys.write("table.hex", "0a 14 1e 28");
        yosys.write("first value.vh", "`define FIRST 1\n");
        Path file = yosys.write("sum.v", """
                `include "first value.vh"
                module m(input clk, input [7:0] x, output reg [7:0] y = `FIRST);
                  reg [7:0] entries[0:3];
                  reg [1:0] at = 0;
                  initial $readmemh("table.hex", entries);
                  always @(negedge clk) begin y <= y + entries[at]; entries[at] <= x; at <= at + 1; end
                endmodule
                """);
        Supplier<Circuit> read =
                () -> CircuitFiles.read(file, ReadOptions.defaults().withCycles(6));
        Circuit circuit = read.get();
        assertThat(Fixtures.evaluate(circuit, Values.of("x", 2)).number("y")).isEqualTo(105);
        assertThat(read.get().origin()).isEqualTo(circuit.origin());

        // A store would otherwise answer with the function as it was.
        yosys.write("table.hex", "0a 14 1e 29");
        Circuit otherTable = read.get();
        yosys.write("first value.vh", "`define FIRST 2\n");
        assertThat(List.of(circuit.origin(), otherTable.origin(), read.get().origin()))
                .doesNotHaveDuplicates();
    }

    @Test
    void theTopModuleCanBeChosen() {
        Path file = yosys.write(
                "two.sv",
                "module p(input logic a, output logic y); always_comb y = a; endmodule module q(input a, output y); assign y = !a; endmodule");
        assertThat(Fixtures.evaluate(
                                CircuitFiles.read(file, ReadOptions.defaults().withTop("q")), Values.of("a", 0))
                        .number("y"))
                .isEqualTo(1);
        assertThatThrownBy(() -> CircuitFiles.read(file))
                .hasMessageContaining("say which module to run with top=NAME; it has 'p', 'q'");
        assertThatThrownBy(() -> ReadOptions.defaults().withTop("q; shell"))
                .hasMessageContaining("cannot name a module");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            assign y = a +;                                      | design.v, line 2: Yosys says: syntax error
            wire t = a & y; assign y = t ^ b;                    | design.v, line 2: 'y' depends on itself, in a loop without a flip-flop
            missing part(a, y);                                  | design.v, line 2: unknown cell 'missing'
            reg r; always @* if (a) r = b; assign y = r;         | design.v, line 2: the cell '$dlatch' is a latch
            wire t; assign y = a & t;                            | design.v, line 2: 't' is read, but nothing drives it
            assign y = a & typo;                                 | is implicitly declared
            assign y = a & b; assign y = a ^ b;                  | conflicting drivers for
            assign y = a & b; assign y = 0;                      | conflicting drivers for
            wire t; assign t = 1; assign t = 0; assign y = a ^ t; | conflicting drivers for
            wire s = 0, t = 1; assign t = s; assign y = a ^ t;   | conflicting drivers for
            wire [1:0] s = {a, 1'b0}; wire t = s[0]; assign t = 1; assign y = b ^ t; | conflicting drivers for
            reg r; always @* r = 0; always @* r = 1; assign y = a ^ r; | conflicting drivers for
            wire [1:0] t = {a, b}; assign y = t[2];              | out of bounds
            assign y = a ? b : 1'bz;                             | a bit is a wire, 0, 1 or x, and not 'z'
            reg r; always @(posedge a) r <= b; assign y = r;     | has no initial value
            reg r = 0; always @(posedge a) r <= a; assign y = r; | 'a' is the clock
            wire g = a & b; reg r = 0; always @(posedge g) r <= !r; assign y = r; | comes from logic
            reg r = 0, s = 0; always @(posedge a) r <= !r; always @(posedge b) s <= r; assign y = s; | the same edge of the same clock
            reg r = 0, s = 0; always @(posedge a) r <= !r; always @(negedge a) s <= r; assign y = s; | the same edge of the same clock
            """)
    void whatIsNoCircuitIsRefusedByName(String body, String message) {
        Path file = yosys.write("design.v", "module m(input a, b, output y);\n" + body + "\nendmodule\n");
        assertThatThrownBy(() -> CircuitFiles.read(file, ReadOptions.defaults().withCycles(1)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("garblekit-yosys");
    }

    @Test
    @Tag("slow")
    void theWidestProductNeedsANarrowFactor() {
        String product = "module m(input [%d:0] a, input [%d:0] b, output [%1$d:0] y);%nassign y = a * b;%nendmodule";
        BigInteger large = BigInteger.TEN.pow(1200);
        assertThat(Fixtures.evaluate(
                                read(product.formatted(4095, 3)),
                                Values.of("a", large).and("b", 13))
                        .number("y"))
                .isEqualTo(large.multiply(BigInteger.valueOf(13)));
        assertThatThrownBy(() -> read(product.formatted(4096, 3)))
                .hasMessageContaining("line 2: the cell '$mul' has 4097 bits; the limit is 4096");
        assertThatThrownBy(() -> read(product.formatted(4095, 4095)))
                .hasMessageContaining("line 2: the design grows beyond 33554432 wires here");
    }

    @Test
    void twoBlocksMayShareALoopVariable() {
        Circuit circuit = read("""
                module m(input [3:0] a, output reg odd, output reg any);
                  integer i;
                  always @* begin odd = 0; for (i = 0; i < 3; i = i + 1) odd = odd ^ a[i]; end
                  always @* begin any = 0; for (i = 0; i < 4; i = i + 1) any = any | a[i]; end
                endmodule
                """);
        assertThat(circuit.evaluate(Fixtures.bits("0001"))).isEqualTo(Fixtures.bits("01"));
    }

    private Circuit read(String verilog) {
        return CircuitFiles.read(yosys.write("design.v", verilog));
    }

    private static void assertAlike(Circuit imported, Circuit built) {
        assertThat(imported.inputs()).isEqualTo(built.inputs());
        assertThat(imported.compiled().ands())
                .isLessThanOrEqualTo(built.compiled().ands() * 11 / 10);
        Coins coins = new Coins(1);
        for (int i = 0; i < 200; i++) {
            Bits input = coins.bits(built.compiled().inputBits());
            assertThat(imported.evaluate(input)).isEqualTo(built.evaluate(input));
        }
    }
}
