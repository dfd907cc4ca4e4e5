package io.garblekit;

import static io.garblekit.testing.Jobs.EVALUATOR;
import static io.garblekit.testing.Jobs.GARBLER;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.circuit.Circuit;
import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.engine.handshake.Handshake;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.lindellriva.LindellRiva;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import io.garblekit.testing.RandomCircuit;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class HandshakeTest {
    private static final Circuit CIRCUIT = RandomCircuit.of(1, 8, 8, 50, 8).circuit();
    private static final Job JOB = Jobs.job(Protocols.lindellRiva(), CIRCUIT, EVALUATOR);

    private final Match parties = new Match(Jobs.PARTIES);

    static Stream<Arguments> otherJobs() {
        LindellRiva protocol = Protocols.lindellRiva();
        Supplier<Job.Builder> partial = () -> Job.builder().circuit(CIRCUIT).output("z", EVALUATOR);
        return Stream.of(
                Arguments.of("protocol", Jobs.job(Protocols.yao(), CIRCUIT, EVALUATOR)),
                Arguments.of("security", Jobs.job(protocol.withSecurity(80), CIRCUIT, EVALUATOR)),
                Arguments.of("bound", Jobs.job(protocol.withBound(Bound.EXECUTION), CIRCUIT, EVALUATOR)),
                Arguments.of("bucket", Jobs.job(protocol.withBucket(20), CIRCUIT, EVALUATOR)),
                Arguments.of("search", Jobs.job(protocol.withGoal(Goal.SMALLEST_BUCKET), CIRCUIT, EVALUATOR)),
                Arguments.of(
                        "circuit",
                        Jobs.job(protocol, RandomCircuit.of(2, 8, 8, 50, 8).circuit(), EVALUATOR)),
                Arguments.of("outputs", Jobs.job(protocol, CIRCUIT, GARBLER, EVALUATOR)),
                Arguments.of(
                        "inputs",
                        partial.get()
                                .parties(GARBLER, EVALUATOR)
                                .input("y", GARBLER)
                                .input("x", EVALUATOR)
                                .build()),
                Arguments.of(
                        "roles",
                        partial.get()
                                .parties(EVALUATOR, GARBLER)
                                .input("x", GARBLER)
                                .input("y", EVALUATOR)
                                .build()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("otherJobs")
    void bothSidesNameTheFieldThatDiffersAndSendNothingElse(String field, Job other) {
        assertBothName(field, parties.run(JOB, Party::name, other, Party::name));
        assertThat(parties.side(0).tap.stepsSent()).containsExactly(Handshake.STEP);
        assertThat(parties.side(1).tap.stepsSent()).containsExactly(Handshake.STEP);
    }

    @Test
    void anotherWireVersionIsNamed() {
        parties.side(1).tap.edit(Handshake.STEP, 0, hello -> hello[32 + "wire version=".length()] ^= 1);
        assertBothName("wire version", parties.run(JOB, Party::name, Party::name));
    }

    @Test
    void differentNumbersOfExecutionsAreNamed() {
        assertBothName(
                "executions",
                parties.run(
                        JOB,
                        party -> party.computeAll(Collections.nCopies(2, Values.of("x", 1))),
                        party -> party.computeAll(Collections.nCopies(3, Values.of("y", 1)))));
    }

    @Test
    void aMirrorIsNotAPeer() {
        Network network = new InMemoryNetwork();
        Channel mirror = network.connect(EVALUATOR, GARBLER);
        Both<Party, Boolean> run = Both.run(() -> JOB.join(GARBLER, network), () -> {
            mirror.send(Handshake.STEP, mirror.receive(Handshake.STEP, Buffer.allocate(32 + 4096)));
            return true;
        });
        assertThat(run.first().failure()).isInstanceOf(PeerException.class).hasMessageContaining("who the peer is");
    }

    private static void assertBothName(String field, Both<?, ?> run) {
        assertThat(Arrays.asList(run.first().failure(), run.second().failure()))
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(PeerException.class)
                        .hasMessageContaining("the parties differ in " + field));
    }
}
