package io.garblekit;

import static io.garblekit.testing.DeclaredSteps.step;
import static io.garblekit.testing.Jobs.EVALUATOR;
import static io.garblekit.testing.Jobs.GARBLER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.backend.Backend;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.shelatshen.ShelatShen;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.psi.SetIntersections;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import io.garblekit.testing.RandomCircuit;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartyTest {
    private static final Port.Format NUMBER = Port.Format.NUMBER_LSB_FIRST;
    private static final Values KEY = Values.of("key", Fixtures.hex(Fixtures.KEY));
    private static final Values BLOCK = Values.of("block", Fixtures.hex(Fixtures.BLOCK));

    private final Coins coins = new Coins(1);
    private final Match parties = new Match(Jobs.PARTIES);

    static List<Named<Protocol>> protocols() {
        return List.of(
                Named.of("yao", Protocols.yao()),
                Named.of("lindell-riva", Protocols.lindellRiva()),
                Named.of("authenticated", Protocols.authenticated()),
                Named.of(
                        "authenticated, prepared",
                        Protocols.authenticated().withPrecomputation(true).withSoftSpokenK(3)),
                Named.of("shelat-shen", Protocols.shelatShen()),
                Named.of(
                        "shelat-shen, saving",
                        Protocols.shelatShen()
                                .withBandwidthSaving(true)
                                .withEncoding(ShelatShen.Encoding.REED_SOLOMON)),
                Named.of("dualex", Protocols.dualEx()),
                Named.of("dualex, async", Protocols.dualEx().withPsi(SetIntersections.asynchronous())),
                Named.of("lego", Protocols.lego()),
                Named.of("lego, batched", Protocols.lego().withBatchedOpenings(true)));
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void batchesAndSingleCallsGiveTheJdksCiphertexts(Protocol protocol) {
        // More than fit one batch of messages.
        int count = protocol instanceof ShelatShen ? 4 : 73;
        List<byte[]> keys = Stream.generate(() -> coins.bytes(16)).limit(count).toList();
        List<byte[]> blocks =
                Stream.generate(() -> coins.bytes(16)).limit(count).toList();
        parties.side(0).options = PartyOptions.defaults().withThreads(5);
        parties.side(1).options = PartyOptions.defaults().withThreads(2);
        Both<List<Outputs>, List<Outputs>> run = parties.run(
                Jobs.job(protocol, Fixtures.AES, EVALUATOR),
                party -> inSeveralCalls(
                        party, keys.stream().map(key -> Values.of("key", key)).toList()),
                party -> inSeveralCalls(
                        party,
                        blocks.stream().map(block -> Values.of("block", block)).toList()));

        for (int i = 0; i < keys.size(); i++) {
            assertThat(run.second().get().get(i).bytes("ciphertext"))
                    .isEqualTo(Fixtures.jdkAes(keys.get(i), blocks.get(i)));
        }
        assertThatThrownBy(() -> run.first().get().get(0).bytes("ciphertext")).hasMessageContaining("not owed");
    }

    /** From a stock, then partly from it, then from nothing. */
    private static List<Outputs> inSeveralCalls(Party party, List<Values> inputs) {
        party.preprocess(3);
        List<Outputs> outputs = new ArrayList<>(List.of(party.compute(inputs.get(0))));
        outputs.addAll(party.computeAll(inputs.subList(1, inputs.size() - 1)));
        outputs.add(party.compute(inputs.get(inputs.size() - 1)));
        return outputs;
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void anyWidthsWorkAndEitherPartyMayHaveNoInput(Protocol protocol) {
        int[][] widths = {
            {1, 1, 0, 1}, {0, 9, 60, 5}, {9, 0, 60, 5}, {0, 0, 4, 3}, {131, 7, 3000, 70}, {5, 4100, 900, 260}
        };
        for (int[] size : widths) {
            RandomCircuit random = RandomCircuit.of(size[2], size[0], size[1], size[2], size[3]);
            Bits x = coins.bits(size[0]);
            Bits y = coins.bits(size[1]);
            Both<Bits, Bits> run = new Match(Jobs.PARTIES)
                    .run(
                            Jobs.job(protocol, random.circuit(), GARBLER, EVALUATOR),
                            party -> party.compute(x.length() == 0 ? Values.none() : Values.of("x", x))
                                    .bits("z"),
                            party -> party.compute(Values.of("y", y)).bits("z"));
            assertThat(run.first().get())
                    .isEqualTo(run.second().get())
                    .isEqualTo(random.reference().apply(x.append(y)));
        }
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void eachOutputReachesOnlyItsRecipients(Protocol protocol) {
        CircuitBuilder builder = new CircuitBuilder();
        Wires b = builder.input("b", 64, NUMBER);
        Wires a = builder.input("a", 64, NUMBER);
        Wires c = builder.input("c", 64, NUMBER);
        builder.output("forGarbler", a.xor(b), NUMBER);
        builder.output("forNobody", a, NUMBER);
        builder.output("forBoth", a.and(b.get(0)).slice(0, 3), NUMBER);
        builder.output("forEvaluator", c.xor(a), NUMBER);
        Job job = Job.builder()
                .protocol(protocol)
                .circuit(builder.build())
                .parties(GARBLER, EVALUATOR)
                .input("a", GARBLER)
                .input("b", EVALUATOR)
                .input("c", EVALUATOR)
                .output("forGarbler", GARBLER)
                .output("forBoth", GARBLER, EVALUATOR)
                .output("forEvaluator", EVALUATOR)
                .build();
        Both<List<Outputs>, List<Outputs>> run = parties.run(
                job,
                party -> party.computeAll(Collections.nCopies(2, Values.of("a", 13))),
                party -> party.computeAll(
                        Collections.nCopies(2, Values.of("c", 100).and("b", 7))));

        assertThat(numbers(run.first().get().get(1))).isEqualTo(Map.of("forGarbler", 13 ^ 7, "forBoth", 5));
        assertThat(numbers(run.second().get().get(1))).isEqualTo(Map.of("forEvaluator", 13 ^ 100, "forBoth", 5));
        ProtocolDescriptor.OutputMode mode = ProtocolDescriptor.of(protocol).outputMode();
        Computation wired = job.compiled().computation();
        if (mode == ProtocolDescriptor.OutputMode.A_PART_FOR_EACH_ROLE) {
            assertThat(wired.ownOutputBits()).containsExactly(67, 67);
            return;
        }
        // The protocol's own output is all that the other party sees.
        Bits inputs = Bits.zeros(wired.inputBits(0) + wired.inputBits(1));
        Bits garblersPad = Bits.of(inputs.length(), wire -> wire >= 64 && wire < 128 ? 1 : 0);
        Bits change = wired.circuit().evaluate(inputs).xor(wired.circuit().evaluate(garblersPad));
        assertThat(change.slice(mode == ProtocolDescriptor.OutputMode.TO_ALL_ROLES ? 0 : 67, 64))
                .as("the garbler's output is under its pad")
                .isEqualTo(Bits.ones(64));
    }

    @Test
    void aFreshPadHidesEachOutputFromItsCarrier() {
        parties.run(
                        Jobs.job(Protocols.yao(), Fixtures.AES, GARBLER),
                        party -> party.computeAll(List.of(KEY, KEY)),
                        party -> party.computeAll(List.of(BLOCK, BLOCK)))
                .first()
                .get();

        Buffer sealed = Buffer.copyOf(parties.side(1).tap.transcript().stream()
                .filter(message -> message.is(step("sealed-output")))
                .findFirst()
                .orElseThrow()
                .bytes());
        assertThat(sealed.part(0, 2).toArray()).isNotEqualTo(sealed.part(1, 2).toArray());
    }

    private static Map<String, Integer> numbers(Outputs outputs) {
        return outputs.ports().stream()
                .collect(Collectors.toMap(
                        Port::name, port -> outputs.number(port.name()).intValueExact()));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 15, -1})
    void anEvaluatorThatAltersTheGarblersOutputIsCaught(int offset) {
        parties.side(1).tap.flip(step("sealed-output"), 0, offset);
        parties.run(
                        Jobs.job(Protocols.lindellRiva(), Fixtures.AES, GARBLER),
                        party -> party.compute(KEY),
                        party -> party.compute(BLOCK))
                .first()
                .assertCaughtCheating("altered the garbler's output");
    }

    @Test
    void securityEightyAndTheOtherSettingsCompute() {
        Protocol strong = Protocols.lindellRiva().withSecurity(80).withGoal(Goal.SMALLEST_BUCKET);
        Both<Outputs, Outputs> run = parties.run(
                Jobs.job(strong, Fixtures.AES, GARBLER), party -> party.compute(KEY), party -> party.compute(BLOCK));
        assertThat(run.first().get().bytes("ciphertext")).isEqualTo(Fixtures.hex(Fixtures.CIPHERTEXT));
    }

    @Test
    void aPortableEvaluatorChecksANativeGarbler() {
        parties.side(1).options = PartyOptions.defaults().withBackend(Backend.PORTABLE);
        Both<Outputs, Outputs> run = parties.run(
                Jobs.job(Protocols.lindellRiva(), Fixtures.AES, EVALUATOR),
                party -> party.compute(KEY),
                party -> party.compute(BLOCK));
        assertThat(run.second().get().bytes("ciphertext")).isEqualTo(Fixtures.hex(Fixtures.CIPHERTEXT));
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void thePlanForetellsRoundsAndTraffic(Protocol protocol) {
        for (String recipient : List.of(EVALUATOR, GARBLER)) {
            Job job = Jobs.job(protocol, Fixtures.AES, recipient);
            Both<Report, Report> run =
                    new Match(Jobs.PARTIES).run(job, party -> report(party, KEY), party -> report(party, BLOCK));
            job.plan(8).phases().forEach((phase, cost) -> {
                Report.Phase garbler = run.first().get().phases().get(phase);
                Report.Phase evaluator = run.second().get().phases().get(phase);
                // The rounds of authenticated garbling also depend on how full its pieces turn out.
                int slack = protocol.name().equals("authenticated") && cost.rounds() > 5 ? 1 : 0;
                assertThat(garbler.rounds())
                        .as(phase)
                        .isEqualTo(evaluator.rounds())
                        .isBetween(cost.rounds() - slack, cost.rounds());
                long planned = cost.bytesSent().get(0) + cost.bytesSent().get(1);
                assertThat(garbler.bytesSent() + evaluator.bytesSent())
                        .as(phase)
                        .isBetween(planned, planned * 101 / 100);
            });
        }
    }

    private static Report report(Party party, Values input) {
        party.computeAll(Collections.nCopies(8, input));
        return party.report();
    }

    @Test
    void thePapersSettingStaysWithinItsTraffic() {
        Protocol paper = Protocols.lindellRiva().withBound(Bound.EXECUTION).withBucket(4);
        Plan plan = Jobs.job(paper, Fixtures.AES, EVALUATOR).plan(1024);
        Function<String, Long> bytes =
                phase -> plan.phases().get(phase).bytesSent().stream().reduce(0L, Long::sum) / 1024;
        assertThat(bytes.apply("offline")).isLessThan(2_300_000 * 99 / 100);
        assertThat(bytes.apply("online")).isLessThan(170_000 * 99 / 100);
        assertThat(plan.phases().get("online").rounds()).isEqualTo(4);
    }

    @Test
    void whatIsRefusedBeforeSendingLeavesTheStockUsable() {
        Map<Values, String> wrong = Map.of(
                Values.none(), "the input key of bank is missing",
                Values.of("key", new byte[15]), "takes 16 bytes, but was given 15",
                Values.of("key", -1), "negative",
                Values.of("key", BigInteger.ONE.shiftLeft(128)), "does not fit",
                KEY.and("block", new byte[16]), "'block' is not an input of bank");
        Both<Outputs, Outputs> run = parties.run(
                Jobs.job(Protocols.lindellRiva(), Fixtures.AES, EVALUATOR),
                party -> {
                    party.preprocess(1);
                    wrong.forEach((values, message) -> assertThatThrownBy(() -> party.compute(values))
                            .isInstanceOf(InvalidInputException.class)
                            .hasMessageContaining(message));
                    assertThatThrownBy(() -> party.preprocess(1 << 21)).hasMessageContaining("one batch holds");
                    assertThat(party.available()).isOne();
                    return party.compute(KEY);
                },
                party -> party.compute(BLOCK));
        run.first().get();
        assertThat(run.second().get().bytes("ciphertext")).isEqualTo(Fixtures.hex(Fixtures.CIPHERTEXT));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aProgressListenerCanCancelByClosing(int threads) {
        AtomicReference<Party> self = new AtomicReference<>();
        parties.side(0).options = PartyOptions.defaults()
                .withThreads(threads)
                .withProgress((stage, done, total) -> self.get().close());
        Both<Outputs, Outputs> run = parties.run(
                Jobs.job(Protocols.lindellRiva(), Fixtures.AES, EVALUATOR),
                party -> {
                    self.set(party);
                    return party.compute(KEY);
                },
                party -> party.compute(BLOCK));
        assertThat(List.of(run.first().failure(), run.second().failure())).allMatch(PeerException.class::isInstance);
    }

    @Test
    void aProgressListenerCannotStartAnotherCall() {
        AtomicReference<Party> self = new AtomicReference<>();
        parties.side(0).options = PartyOptions.defaults()
                .withThreads(1)
                .withProgress((stage, done, total) -> self.get().compute(KEY));
        Both<Outputs, Outputs> run = parties.run(
                Jobs.job(Protocols.lindellRiva(), Fixtures.AES, EVALUATOR),
                party -> {
                    self.set(party);
                    return party.compute(KEY);
                },
                party -> party.compute(BLOCK));
        assertThat(run.first().failure())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("progress listener");
    }

    @Test
    void anIncompleteJobIsRefusedWithItsCause() {
        Supplier<Job.Builder> aes =
                () -> Job.builder().circuit(Fixtures.AES).parties("a", "b").input("key", "a");
        Map<Job.Builder, String> wrong = Map.of(
                Job.builder(), "needs a circuit",
                aes.get().parties("a", "a"), "2 different parties",
                aes.get().output("ciphertext", "b"), "who gives the input block",
                aes.get().input("block", "c"), "'c' is not a party",
                aes.get().input("blok", "b"), "no input 'blok'; it has: key, block",
                aes.get().input("block", "b"), "no output to anyone");
        wrong.forEach((builder, message) -> assertThatThrownBy(builder::build).hasMessageContaining(message));
    }
}
