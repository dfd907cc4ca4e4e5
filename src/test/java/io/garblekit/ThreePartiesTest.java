package io.garblekit;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.channel.Step;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.UInt;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.engine.handshake.Handshake;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.threeparty.ThreeParty;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Coins;
import io.garblekit.testing.DeclaredSteps.ById;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.RandomCircuit;
import io.garblekit.testing.Wiretap;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Three parties behind the public API. */
class ThreePartiesTest {
    private static final ThreeParty PROTOCOL = Protocols.threeParty();
    private static final Circuit AES = Circuits.aes128Split();

    private final Coins coins = new Coins(1);
    private final Match match = new Match();
    private final byte[] key1 = coins.bytes(16);
    private final byte[] key2 = coins.bytes(16);
    private final byte[] block = coins.bytes(16);
    private final List<Values> inputs =
            List.of(Values.of("key1", key1), Values.of("key2", key2), Values.of("block", block));

    static List<Named<Protocol>> protocols() {
        return List.of(
                Named.of("default", PROTOCOL),
                Named.of("unhashed", PROTOCOL.withHashing(false)),
                Named.of("naor", PROTOCOL.withCommitments(ThreeParty.Commitments.NAOR)),
                Named.of("precomputed", PROTOCOL.withPrecomputation(true)));
    }

    private static Job.Builder job(Protocol protocol, Circuit circuit) {
        return Job.builder().protocol(protocol).circuit(circuit).parties("alice", "bob", "carol");
    }

    private static Job aes(Protocol protocol, String... recipients) {
        return job(protocol, AES)
                .input("key1", "alice")
                .input("key2", "bob")
                .input("block", "carol")
                .output("ciphertext", recipients)
                .build();
    }

    private byte[] encrypted(byte[] plain) {
        byte[] key = new byte[16];
        IntStream.range(0, key.length).forEach(i -> key[i] = (byte) (key1[i] ^ key2[i]));
        return Fixtures.jdkAes(key, plain);
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void stockedAndStreamedExecutionsGiveTheJdksCiphertexts(Protocol protocol) {
        // More tasks than substreams, and a last one that does not fill its lanes.
        List<byte[]> blocks = Stream.generate(() -> coins.bytes(16)).limit(150).toList();
        List<Outcome<List<Outputs>>> outcomes = match.run(aes(protocol, "bob", "carol"), (role, party) -> {
            List<Values> own = blocks.stream()
                    .map(each -> role == 2 ? Values.of("block", each) : inputs.get(role))
                    .toList();
            party.preprocess(2, role == 0 ? inputs.get(0) : Values.none());
            party.preprocess(5, role == 1 ? inputs.get(1) : Values.none());
            List<Outputs> outputs = new ArrayList<>(List.of(party.compute(own.get(0))));
            assertThat(party.available()).isEqualTo(6);
            outputs.addAll(party.computeAll(own.subList(1, own.size())));
            return outputs;
        });
        for (int i = 0; i < blocks.size(); i++) {
            assertThat(outcomes.get(1).get().get(i).bytes("ciphertext"))
                    .isEqualTo(outcomes.get(2).get().get(i).bytes("ciphertext"))
                    .isEqualTo(encrypted(blocks.get(i)));
        }
        assertThatThrownBy(() -> outcomes.get(0).get().get(0).bytes("ciphertext"))
                .hasMessageContaining("not owed");
        assertThat(match.tap(2, 0).stepsSent()).doesNotContain(step("mrz15/output-labels"));
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void anyWidthsWorkAndAnyPartyMayHaveNoInput(Protocol protocol) {
        int[][] sizes = {
            {1, 1, 0, 1}, {0, 9, 60, 5}, {9, 0, 60, 5}, {0, 0, 4, 3}, {131, 7, 9000, 70}, {5, 4100, 900, 260}
        };
        int idle = 0;
        for (int[] size : sizes) {
            RandomCircuit random = RandomCircuit.of(size[2], size[0], size[1], size[2], size[3]);
            int first = idle++ % 3;
            int second = (first + 1) % 3;
            Bits x = coins.bits(size[0]);
            Bits y = coins.bits(size[1]);
            Job job = job(protocol, random.circuit())
                    .input("x", Match.NAMES.get(first))
                    .input("y", Match.NAMES.get(second))
                    .output("z", "alice", "bob", "carol")
                    .build();
            List<Outcome<Bits>> outcomes = new Match()
                    .run(
                            job,
                            (role, party) -> party.compute(
                                            role == first
                                                    ? Values.of("x", x)
                                                    : role == second ? Values.of("y", y) : Values.none())
                                    .bits("z"));
            assertThat(outcomes)
                    .extracting(Outcome::get)
                    .containsOnly(random.reference().apply(x.append(y)));
        }
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void privatePublicAndSharedValuesReachTheirParties(Protocol protocol) {
        List<Outcome<Outputs>> outcomes = match.run(
                mixed(protocol),
                (role, party) -> party.compute(Values.of("a", 8 << role).and("b", 5)));
        Function<String, Stream<Long>> all = name -> outcomes.stream()
                .map(Outcome::get)
                .filter(own -> own.ports().stream().anyMatch(port -> port.name().equals(name)))
                .map(own -> own.number(name).longValueExact());
        assertThat(all.apply("sum")).hasSize(3).doesNotContain(61L, 0L);
        assertThat(all.apply("sum").reduce(0L, (x, y) -> x ^ y)).isEqualTo(61);
        assertThat(all.apply("same").reduce(0L, (x, y) -> x ^ y)).isEqualTo(56);
        assertThat(all.apply("product")).containsExactly(280L);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void anotherPublicInputIsNamedToAllThree(int odd) {
        List<Outcome<Outputs>> outcomes = match.run(
                mixed(PROTOCOL),
                (role, party) -> party.compute(Values.of("a", 1).and("b", role == odd ? 4 : 5)));
        assertThat(outcomes).allMatch(outcome -> outcome.failure() instanceof PeerException);
        assertThat(outcomes.get(odd % 2).failure()).hasMessageContaining("differ in the public input b");
    }

    /** The cheater's announcement, or its view of the evaluator's, is made to fit. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aPublicInputOtherThanTheAnnouncedOneIsCaught(int cheater) {
        Stream.of(0, 1)
                .filter(garbler -> cheater == 2 || cheater == garbler)
                .forEach(garbler -> match.tap(2, garbler).flip(step("call/public-inputs"), 0, 0));
        List<Outcome<Outputs>> outcomes = match.run(
                mixed(PROTOCOL),
                (role, party) -> party.compute(Values.of("a", 1).and("b", role == cheater ? 4 : 5)));
        outcomes.forEach(outcome -> outcome.assertCaughtCheating("public input different from"));
    }

    /** The evaluator sides with the first garbler, and tells the second what that one expects to hear. */
    @ParameterizedTest
    @ValueSource(strings = {"another call", "another size", "another job"})
    void garblersInDifferentCallsSendNothing(String difference) {
        Job usual = aes(PROTOCOL, "carol");
        Job second = difference.equals("another job") ? aes(PROTOCOL, "bob") : usual;
        Consumer<Party> secondsCall = party -> {
            switch (difference) {
                case "another call" -> party.compute(inputs.get(Match.NAMES.indexOf(party.name())));
                case "another size" -> party.preprocess(2);
                default -> party.preprocess(1);
            }
        };
        Match rehearsal = new Match();
        rehearsal
                .run(3, (role, network) -> call(role, network, second, secondsCall))
                .forEach(Outcome::get);
        List<Wiretap.Message> expected = rehearsal.tap(2, 1).transcript().stream()
                .filter(message -> message.sent()
                        && (message.is(step("connection/call"))
                                || message.step().description().startsWith("shares")))
                .toList();
        match.tap(2, 1)
                .replace(
                        step("connection/call"),
                        0,
                        unused -> expected.stream().map(this::renumbered).toList());
        List<Outcome<String>> outcomes = match.run(
                3,
                (role, network) -> role == 1
                        ? call(role, network, second, secondsCall)
                        : call(role, network, usual, party -> party.preprocess(1)));
        for (int garbler = 0; garbler < 2; garbler++) {
            assertThat(outcomes.get(garbler).failure()).hasMessageMatching(".*(different contexts|a check failed).*");
            assertThat(match.tap(garbler, 2).stepsSent())
                    .containsExactly(Handshake.STEP, step("mrz15/context"), step("connection/ready"));
        }
    }

    /** Shares from another connection, for this one's first circuit. */
    private Wiretap.Message renumbered(Wiretap.Message message) {
        if (!message.step().description().startsWith("shares")) {
            return message;
        }
        ByteArrayOutputStream hellos = new ByteArrayOutputStream();
        for (int role = 0; role < 3; role++) {
            hellos.writeBytes(
                    match.tap(role, (role + 1) % 3).transcript().get(0).bytes());
        }
        Domain domain = Domain.of("garblekit").child("handshakes", hellos.toByteArray());
        Buffer shares = Buffer.copyOf(message.bytes());
        shares.putLong(0, Environment.firstSerialIn(domain));
        return message.with(shares.toArray());
    }

    private static String call(int role, Network network, Job job, Consumer<Party> call) {
        try (Partnership link = Partnership.open(PROTOCOL, Match.NAMES, Match.NAMES.get(role), network)) {
            call.accept(link.party(job));
            return link.name();
        }
    }

    /** Each case spoils the very last message of its step, in a batch of several tasks and chunks. */
    @ParameterizedTest
    @CsvSource({
        "false, 1, 2, mrz15/tables, the garblers differ",
        "false, 0, 2, mrz15/openings, did not open",
        "false, 2, 0, mrz15/output-labels, forged",
        "true, 0, 2, mrz15/tables, the garblers differ",
        "true, 1, 2, mrz15/key-part, does not match",
        "true, 1, 2, mrz15/openings, did not open"
    })
    void theEndOfABatchIsCheckedAsItsStartIs(
            boolean precomputes, int cheater, int victim, @ById Step step, String check) {
        Job job = aes(PROTOCOL.withPrecomputation(precomputes), "alice");
        BiFunction<Integer, Party, List<Outputs>> batch =
                (role, party) -> party.computeAll(Collections.nCopies(7, inputs.get(role)));
        Match honest = new Match();
        honest.run(job, batch).forEach(Outcome::get);
        long count = honest.tap(cheater, victim).transcript().stream()
                .filter(message -> message.is(step))
                .count();
        match.tap(cheater, victim).flip(step, (int) count - 1, -1);
        match.run(job, batch).get(victim).assertCaughtCheating(check);
    }

    @Test
    void twoJobsShareAConnectionAndEachKeepsItsOwnStock() {
        List<Outcome<List<Outputs>>> outcomes = match.run(3, (role, network) -> {
            try (Partnership link = Partnership.open(PROTOCOL, Match.NAMES, Match.NAMES.get(role), network)) {
                Party stocked = link.party(aes(PROTOCOL, "carol"));
                stocked.preprocess(1);
                link.party(mixed(PROTOCOL)).compute(Values.of("a", 1).and("b", 2));
                stocked.preprocess(2, inputs.get(role));
                if (role == 1) {
                    assertThatThrownBy(() -> stocked.computeAll(List.of(inputs.get(1), Values.of("key2", key1))))
                            .hasMessageContaining("fixed");
                }
                assertThatThrownBy(() -> stocked.preprocess((1 << 20) + 1)).hasMessageContaining("one batch holds");
                return stocked.computeAll(Collections.nCopies(3, inputs.get(role)));
            }
        });
        outcomes.forEach(Outcome::get);
        assertThat(outcomes.get(2).get())
                .hasSize(3)
                .allSatisfy(each -> assertThat(each.bytes("ciphertext")).isEqualTo(encrypted(block)));
    }

    @Test
    void aPartyThatCannotReachTheThirdTellsTheSecond() {
        List<Outcome<Party>> outcomes = match.run(
                3,
                (role, network) -> aes(PROTOCOL, "carol").join(Match.NAMES.get(role), new Network() {
                    @Override
                    public Channel connect(String self, String peer) {
                        if (self.equals("carol") || (self.equals("alice") && peer.equals("carol"))) {
                            throw new PeerException("carol is away");
                        }
                        return network.connect(self, peer);
                    }

                    @Override
                    public void close() {}
                }));
        assertThat(outcomes.get(1).failure()).hasMessageContaining("alice gave up: it could not reach another party");
    }

    private static Job mixed(Protocol protocol) {
        CircuitBuilder builder = new CircuitBuilder();
        UInt a = builder.unsigned("a", 60);
        UInt b = builder.unsigned("b", 60);
        builder.output("sum", a.add(b)).output("same", a).output("product", a.multiply(b));
        return job(protocol, builder.build())
                .sharedInput("a", "alice", "bob", "carol")
                .publicInput("b")
                .sharedOutput("sum", "alice", "bob", "carol")
                .sharedOutput("same", "alice", "bob")
                .output("product", "bob")
                .build();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anEvaluatorWithTwoHandshakesIsCaughtBeforeAnyCircuit(int misled) {
        match.tap(2, misled).flip(Handshake.STEP, 0, 0);
        List<Outcome<Outputs>> outcomes =
                match.run(aes(PROTOCOL, "carol"), (role, party) -> party.compute(inputs.get(role)));
        outcomes.get(0).assertCaughtCheating("different contexts");
        outcomes.get(1).assertCaughtCheating("different contexts");
        assertThat(match.tap(misled, 2).stepsSent()).containsExactly(Handshake.STEP);
    }

    @RepeatedTest(20)
    void anotherSettingOnOneSideIsNamedToAllThree() {
        List<Outcome<Party>> outcomes = match.run(
                3,
                (role, network) -> aes(PROTOCOL.withHashing(role != 1), "carol").join(Match.NAMES.get(role), network));
        assertThat(outcomes)
                .allSatisfy(outcome -> assertThat(outcome.failure())
                        .isInstanceOf(PeerException.class)
                        .hasMessageContaining("differ in hashing"));
    }

    @Test
    void withFixedKeysOnlyTheEvaluatorsInputTravelsOnlineAndOtherKeysAreRefused() {
        List<Outcome<Outputs>> outcomes = match.run(aes(PROTOCOL, "carol"), (role, party) -> {
            party.preprocess(1, inputs.get(role));
            if (role == 0) {
                assertThatThrownBy(() -> party.compute(Values.of("key1", key2)))
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContaining("fixed");
                assertThatThrownBy(() -> party.preprocess(1, inputs.get(1)))
                        .hasMessageContaining("not an input of alice");
            }
            Outputs outputs = party.compute(inputs.get(role));
            Report.Phase online = party.report().phases().get("online");
            assertThat(online.rounds()).isEqualTo(3);
            assertThat(online.bytesSent()).isLessThan(128 * 32 + 100);
            return outputs;
        });
        outcomes.forEach(Outcome::get);
        assertThat(outcomes.get(2).get().bytes("ciphertext")).isEqualTo(encrypted(block));
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void thePlanForetellsRoundsAndTrafficWithinTheLimit(Protocol protocol) {
        Job job = aes(protocol, "alice", "bob", "carol");
        List<Outcome<Report>> outcomes = match.run(job, (role, party) -> {
            party.computeAll(Collections.nCopies(16, inputs.get(role)));
            return party.report();
        });
        for (int role = 0; role < 3; role++) {
            long total = 0;
            for (Map.Entry<String, Plan.Cost> phase : job.plan(16).phases().entrySet()) {
                Report.Phase actual = outcomes.get(role).get().phases().get(phase.getKey());
                long planned = phase.getValue().bytesSent().get(role);
                assertThat(actual.rounds()).isEqualTo(phase.getValue().rounds());
                assertThat(actual.bytesSent()).isBetween(planned, planned * 101 / 100 + 500);
                total += actual.bytesSent();
            }
            assertThat(total / 16)
                    .isLessThan(protocol.parameters().get("hashing").equals("true") ? 150_000 : 250_000);
        }
    }

    @Test
    void aDeformedMessageOfAnyStepOnAnyLinkIsCaught() {
        Job job = mixed(PROTOCOL.withCommitments(ThreeParty.Commitments.NAOR));
        BiFunction<Integer, Party, Outputs> stockedThenStreamed = (role, party) -> {
            party.preprocess(1, Values.of("a", 1));
            return party.computeAll(Collections.nCopies(2, Values.of("a", 1).and("b", 2)))
                    .get(1);
        };
        match.run(job, stockedThenStreamed).forEach(Outcome::get);
        int cases = 0;
        for (int[] link : new int[][] {{0, 1}, {1, 0}, {0, 2}, {1, 2}, {2, 0}, {2, 1}}) {
            for (Step step : match.tap(link[0], link[1]).stepsSent()) {
                int change = cases++ % 2 == 0 ? 1 : -1;
                Match hostile = new Match();
                hostile.tap(link[0], link[1])
                        .replace(
                                step,
                                0,
                                message -> List.of(message.with(
                                        Arrays.copyOf(message.bytes(), Math.abs(message.bytes().length + change)))));
                hostile.run(job, stockedThenStreamed).get(link[1]).assertCaughtCheating(step.description());
            }
        }
        assertThat(cases).isGreaterThan(40);
    }
}
