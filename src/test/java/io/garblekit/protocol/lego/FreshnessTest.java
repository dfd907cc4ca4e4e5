package io.garblekit.protocol.lego;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Step;
import io.garblekit.commitment.XorCode;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.buckets.View;
import io.garblekit.protocol.spi.Session;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Wiretap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What must never repeat under one Δ, over two slabs. */
class FreshnessTest {
    private static final Stock AMOUNT = new Stock(128, 32, 64);
    private static final Match MATCH = new Match(Jobs.PARTIES);
    private static final Wiretap TAP = MATCH.side(Lego.EVALUATOR).tap;
    private static final List<UUID> HASH_KEYS = new ArrayList<>();
    private static final List<Long> COUNTERS = new ArrayList<>();

    @BeforeAll
    static void generateTwice() {
        int positions = new XorCode(40).length();
        MATCH.side(Lego.GARBLER).afterKernelCall = (name, arguments) -> {
            if (name.equals("hashUnderKeys")) {
                byte[] keys = ((Buffer) arguments[0]).toArray();
                IntStream.range(0, keys.length / Buffer.BLOCK)
                        .forEach(i -> HASH_KEYS.add(View.blockAt(keys, i * Buffer.BLOCK)));
            }
        };
        MATCH.side(Lego.EVALUATOR).afterKernelCall = (name, arguments) -> {
            if (name.equals("aesCtr") && ((Buffer) arguments[0]).size() == positions * Buffer.BLOCK) {
                long first = (long) arguments[2];
                LongStream.range(first, first + ((Buffer) arguments[3]).size() / positions / Buffer.BLOCK)
                        .forEach(COUNTERS::add);
            }
        };
        MATCH.runSessions(role -> new Lego(), role -> {
                    Session.StockKeeper keeper =
                            MATCH.side(role).session.stockKeeper().orElseThrow();
                    keeper.generation(AMOUNT).work().run();
                    keeper.generation(AMOUNT).work().run();
                    return true;
                })
                .forEach(Outcome::get);
    }

    @Test
    void everyComponentHasItsOwnHashKeyAndEveryCommitmentItsOwnCounter() {
        SlabSizes sizes = new Lego().settings().slabsFor(AMOUNT, 1, 0).each();
        assertThat(Set.copyOf(HASH_KEYS)).hasSize(2 * (sizes.gates() + sizes.authenticators()));
        assertThat(COUNTERS).hasSizeGreaterThan(2 * sizes.commitments() / 128).doesNotHaveDuplicates();
    }

    @Test
    void everyChallengeIsFreshAndComesAfterAllThatItTests() {
        List<Wiretap.Message> messages = TAP.transcript();
        List<UUID> challenges = new ArrayList<>();
        for (int i = 0; i < messages.size(); i++) {
            Step step = messages.get(i).step();
            if (step.id().endsWith("/challenge") || step.equals(Steps.CUT) || step.equals(Steps.BUCKETS)) {
                challenges.add(View.blockAt(messages.get(i).bytes(), 0));
            }
            if (step.equals(step("xor/challenge"))) {
                assertThat(messages.get(i + 1).step().id()).matches("xor/(consistency|.*-proof)");
            }
        }
        assertThat(challenges).hasSizeGreaterThan(14).doesNotHaveDuplicates();
    }

    @Test
    void theSeedOfTheBucketsPutsAnyComponentAnywhere() {
        Toolkit toolkit = Toolkit.create();
        Domain domain = Domain.of("test");
        int[][] firsts = new int[2][4];
        for (int seed = 0; seed < 400; seed++) {
            try (Arena arena = toolkit.arena()) {
                Prg prg = toolkit.prg(domain, arena.blocks(1), arena);
                Slab.Cut cut = new Slab.Cut(new Selection(4, 30, prg, arena), new Selection(4, 30, prg, arena));
                cut.shuffle(domain, new Coins(seed).buffer(Selection.SEED_BYTES), toolkit);
                firsts[0][cut.gates().survivor(0)]++;
                firsts[1][cut.authenticators().survivor(3)]++;
            }
        }
        assertThat(Arrays.stream(firsts).flatMapToInt(Arrays::stream)).allMatch(count -> count > 65 && count < 135);
    }
}
