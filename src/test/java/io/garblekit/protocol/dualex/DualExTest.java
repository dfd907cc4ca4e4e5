package io.garblekit.protocol.dualex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Protocols;
import io.garblekit.Values;
import io.garblekit.backend.Backend;
import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.cutandchoose.ParameterSearch;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.psi.SetIntersections;
import io.garblekit.psi.TwoPhasePsi;
import io.garblekit.security.PeerException;
import io.garblekit.security.WeaklyMalicious;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import io.garblekit.testing.Wiretap;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DualExTest {
    private static final DualEx PAPER =
            Protocols.dualEx().withBound(Bound.EXECUTION).withBucket(4);
    private static final Values KEY = Values.of("key", Fixtures.hex(Fixtures.KEY));
    private static final Values BLOCK = Values.of("block", Fixtures.hex(Fixtures.BLOCK));

    @Test
    void theSearchReproducesEveryRecomputedRowOfThePaper() throws IOException {
        List<String[]> rows = Fixtures.sharedRows("parameters.tsv").stream()
                .filter(row -> row[0].equals("RR16"))
                .toList();
        assertThat(rows).hasSizeGreaterThanOrEqualTo(11);
        for (String[] row : rows) {
            String text = row[2] + " " + row[5] + " " + row[8];
            Matcher fields = Pattern.compile(
                            "kb=(\\d+) N=(\\d+) B=(\\d+) (\\d+) fewest circuits: (\\d+) at B=(\\d+);.* needs (\\d+)")
                    .matcher(text);
            assertThat(fields.matches()).as(text).isTrue();
            IntUnaryOperator field = group -> Integer.parseInt(fields.group(group));
            int executions = field.applyAsInt(2);
            int leakSecurity = field.applyAsInt(1);
            // A batch is sized for at most 8 bits more than its security.
            DualEx perBatch =
                    new DualEx().withSecurity(Math.max(40, leakSecurity - 8)).withLeakSecurity(leakSecurity);
            DualEx perExecution = perBatch.withBound(Bound.EXECUTION);

            assertThat(perExecution
                            .withBucket(field.applyAsInt(3))
                            .security()
                            .sizes(executions)
                            .circuits())
                    .as(text)
                    .isEqualTo(field.applyAsInt(4));
            assertThat(perExecution.security().sizes(executions))
                    .as(text)
                    .isEqualTo(new CutSizes(executions, field.applyAsInt(6), field.applyAsInt(5)));
            assertThat(perBatch.withBucket(field.applyAsInt(3))
                            .security()
                            .sizes(executions)
                            .circuits())
                    .as(text)
                    .isEqualTo(field.applyAsInt(7));
        }
    }

    @Test
    void theLeakIsAsRareAsAnythingElseUnlessItIsAskedFor() {
        for (int bits : List.of(40, 80)) {
            Plan plan = aes(Protocols.dualEx().withSecurity(bits)).plan(100);
            assertThat(plan.risks().values()).hasSize(3).allMatch(log2 -> log2 <= -bits);
            assertThat(plan.notes()).hasSize(1);
        }
        Plan leaky = aes(Protocols.dualEx().withLeakSecurity(20)).plan(100);
        assertThat(leaky.risks().get("per-batch")).isBetween(-21.0, -20.0);

        assertThat(String.join(" ", leaky.notes()))
                .contains("2^-20.", "yes-or-no question", "leak-security = 20 allows");
        assertThat(aes(Protocols.dualEx().withLeakSecurity(80))
                        .plan(100)
                        .notes()
                        .get(0))
                .as("a rarer leak does not hide the other chances")
                .contains("2^-48.0");
        assertThatThrownBy(() -> Protocols.dualEx().withLeakSecurity(9)).hasMessageContaining("from 10 to 80");
    }

    @ParameterizedTest
    @CsvSource({"10, -17.3", "20, -35.3", "40, -48.0"})
    void theChanceOfMoreThanOneBitCountsASecondBadBucket(int leakSecurity, double log2Chance) {
        Plan plan = aes(Protocols.dualEx().withLeakSecurity(leakSecurity)).plan(1024);
        assertThat(plan.risks().get("beyond-one-bit")).isCloseTo(log2Chance, within(0.1));
    }

    @Test
    void aLeakSecurityThatBuysNothingGarblesNoMoreAndStillKeysItsStoredBatches() {
        Job most = aes(Protocols.dualEx().withLeakSecurity(48));
        Job more = aes(Protocols.dualEx().withLeakSecurity(80));

        assertThat(more.plan(100).parameters().get("circuits"))
                .isEqualTo(most.plan(100).parameters().get("circuits"));
        assertThat(more.plan(100).notes()).anyMatch(note -> note.contains("80 is sized as 48"));
        assertThat(more.protocol().parameters()).containsEntry("leak-security", "80");
    }

    @Test
    void guessingAValueStaysWithinTheBoundInTheLargestBatch() {
        Security security = new DualEx().withSecurity(80).security();
        for (int bucket : List.of(1, 2, 3, 32, 63)) {
            double guesses = 2.0 * ParameterSearch.MAX_EXECUTIONS * bucket * bucket;
            assertThat(Math.scalb(guesses, -security.reconciliation(bucket).itemBits()))
                    .isLessThan(Math.scalb(1.0, -82));
        }
        assertThat(security.reconciliation(ParameterSearch.MAX_BUCKET).itemBits())
                .isEqualTo(120);
    }

    /** The plan is within 1% of what is sent: see PartyTest. */
    @ParameterizedTest
    @ValueSource(strings = {"bank", "shop", "bank,shop"})
    void thePapersSettingStaysWithinItsTraffic(String recipients) {
        Plan plan = Jobs.job(PAPER, Fixtures.AES, recipients.split(",")).plan(1024);
        assertThat(plan.parameters()).containsEntry("circuits", 5664L);
        assertThat(plan.phases().get("offline").bytesSent()).allMatch(bytes -> bytes / 1024 < 1_560_000 * 99 / 100);
        assertThat(plan.phases().get("online").bytesSent()).allMatch(bytes -> bytes / 1024 < 20_000 * 99 / 100);
    }

    /** Follows cause and effect through both transcripts, so it does not rest on the count that the protocol declares. */
    @Test
    void theLongestChainOfOnlineMessagesIsSixOrFive() {
        for (TwoPhasePsi<WeaklyMalicious> psi :
                List.of(SetIntersections.synchronous(), SetIntersections.asynchronous())) {
            Match parties = new Match(Jobs.PARTIES);
            Job job = aes(Protocols.dualEx().withLeakSecurity(10).withPsi(psi));
            parties.run(job, party -> party.compute(KEY), party -> party.compute(BLOCK))
                    .first()
                    .get();

            assertThat(longestChain(List.of(online(parties.side(0).tap), online(parties.side(1).tap))))
                    .isEqualTo(psi.isAsynchronous() ? 5 : 6)
                    .isEqualTo(job.plan(1).phases().get("online").rounds());
        }
    }

    @Test
    void aPortablePartyAndANativeOneComputeAtSecurityEighty() {
        Match parties = new Match(Jobs.PARTIES);
        parties.side(1).options = PartyOptions.defaults().withBackend(Backend.PORTABLE);
        Protocol protocol =
                Protocols.dualEx().withSecurity(80).withLeakSecurity(20).withPsi(SetIntersections.asynchronous());
        Both<Outputs, Outputs> run =
                parties.run(aes(protocol), party -> party.compute(KEY), party -> party.compute(BLOCK));
        assertThat(List.of(run.first().get(), run.second().get()))
                .allSatisfy(outputs ->
                        assertThat(outputs.bytes("ciphertext")).isEqualTo(Fixtures.hex(Fixtures.CIPHERTEXT)));
    }

    @Test
    void partiesThatDifferInTheLeakOrThePsiOrTheCallAreTold() {
        Job job = aes(Protocols.dualEx());
        Map.of(
                        "leak-security",
                        Protocols.dualEx().withLeakSecurity(20),
                        "psi",
                        Protocols.dualEx().withPsi(SetIntersections.asynchronous()))
                .forEach((term, other) -> assertThat(new Match(Jobs.PARTIES)
                                .run(job, Party::name, aes(other), Party::name)
                                .first()
                                .failure())
                        .hasMessageContaining("differ in " + term));

        Both<?, ?> run = new Match(Jobs.PARTIES)
                .run(job, party -> party.computeAll(List.of(KEY, KEY)), party -> party.compute(BLOCK));
        assertThat(List.of(run.first().failure(), run.second().failure()))
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(PeerException.class)
                        .hasMessageContaining("differ in executions"));
    }

    private static Job aes(Protocol protocol) {
        return Jobs.job(protocol, Fixtures.AES, Jobs.GARBLER, Jobs.EVALUATOR);
    }

    private static Deque<Wiretap.Message> online(Wiretap tap) {
        return tap.transcript().stream()
                .dropWhile(message -> message.sent() || !message.is(BundleSteps.ACCEPTED))
                .skip(1)
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    /** A message lies one deeper than anything that its sender had received. */
    private static int longestChain(List<Deque<Wiretap.Message>> transcripts) {
        Map<String, Integer> depths = new HashMap<>();
        int[] heard = new int[2];
        for (int side = 0; !transcripts.stream().allMatch(Deque::isEmpty); side = 1 - side) {
            for (Deque<Wiretap.Message> left = transcripts.get(side); !left.isEmpty(); left.pop()) {
                Wiretap.Message next = left.peek();
                String name = next.step().id() + next.occurrence() + " from " + (next.sent() ? side : 1 - side);
                if (next.sent()) {
                    depths.put(name, heard[side] + 1);
                } else if (depths.containsKey(name)) {
                    heard[side] = Math.max(heard[side], depths.get(name));
                } else {
                    break;
                }
            }
        }
        return Math.max(heard[0], heard[1]);
    }
}
