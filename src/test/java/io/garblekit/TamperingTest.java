package io.garblekit;

import static io.garblekit.testing.Jobs.EVALUATOR;
import static io.garblekit.testing.Jobs.GARBLER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.Step;
import io.garblekit.circuit.Circuit;
import io.garblekit.engine.handshake.Handshake;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.testing.DeclaredSteps.ById;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.RandomCircuit;
import io.garblekit.testing.Wiretap;
import io.garblekit.testing.Wiretap.Message;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replays and swaps that must meet a certain check. {@code SweepTest} tampers with all the other messages. */
class TamperingTest {
    private static final Circuit CIRCUIT = RandomCircuit.of(4, 8, 8, 80, 8).circuit();
    private static final Job MALICIOUS = Jobs.job(Protocols.lindellRiva(), CIRCUIT, GARBLER, EVALUATOR);

    @Test
    void twoMessagesInTheWrongOrderAreCaught() {
        Match parties = oneThreadEach();
        AtomicReference<Message> held = new AtomicReference<>();
        parties.side(0).tap.replace(BundleSteps.LABELS, 0, labels -> {
            held.set(labels);
            return List.of();
        });
        parties.side(0).tap.replace(BundleSteps.TABLE_KEY, 0, key -> List.of(key, held.get()));
        assertVictimAborts(parties, MALICIOUS, GARBLER, "input labels");
    }

    @ParameterizedTest
    @CsvSource({
        "bank, bundle/labels, input label",
        "bank, bundle/table-key, table key",
        "bank, lr15/tokens, output tokens",
        "bank, lr15/secret, D does not match",
        "bank, lr15/claim, false difference",
        "shop, serial, spent",
        "shop, sealed-output, altered"
    })
    void aWellFormedMessageReplayedFromAnEarlierOneIsCaught(String cheater, @ById Step step, String check) {
        Match parties = oneThreadEach();
        AtomicReference<Message> first = new AtomicReference<>();
        tapOf(parties, cheater).replace(step, 1, second -> List.of(first.get())).replace(step, 0, message -> {
            first.set(message);
            return List.of(message);
        });
        assertVictimAborts(parties, MALICIOUS, cheater, check);
    }

    @Test
    void aCommitmentReplayedFromAnotherConnectionIsCaught() {
        Match earlier = oneThreadEach();
        earlier.run(MALICIOUS, TamperingTest::twoExecutions, TamperingTest::twoExecutions)
                .first()
                .get();
        Match parties = oneThreadEach();
        earlier.side(1).tap.transcript().stream()
                .filter(message -> message.sent()
                        && (message.step().description().endsWith("the cut") || message.is(Handshake.STEP)))
                .forEach(old -> parties.side(1).tap.replace(old.step(), 0, fresh -> List.of(old)));
        assertVictimAborts(parties, MALICIOUS, EVALUATOR, "opening of the cut");
    }

    private static void assertVictimAborts(Match parties, Job job, String cheater, String check) {
        Function<Party, Outputs> victim = party -> {
            try {
                return twoExecutions(party);
            } finally {
                assertThat(party.available()).isZero();
                assertThatThrownBy(() -> party.preprocess(1)).isInstanceOf(IllegalStateException.class);
            }
        };
        Outcome<Outputs> outcome = cheater.equals(GARBLER)
                ? parties.run(job, TamperingTest::twoExecutions, victim).second()
                : parties.run(job, victim, TamperingTest::twoExecutions).first();
        outcome.assertCaughtCheating(check);
    }

    /** One more is prepared than used, so that there is always something left to destroy. */
    private static Outputs twoExecutions(Party party) {
        Values input = Values.of(party.name().equals(GARBLER) ? "x" : "y", 77);
        party.preprocess(3);
        party.compute(input);
        return party.compute(input);
    }

    private static Match oneThreadEach() {
        Match parties = new Match(Jobs.PARTIES);
        parties.side(0).options = PartyOptions.defaults().withThreads(1);
        parties.side(1).options = parties.side(0).options;
        return parties;
    }

    private static Wiretap tapOf(Match parties, String party) {
        return party.equals(GARBLER) ? parties.side(0).tap : parties.side(1).tap;
    }
}
