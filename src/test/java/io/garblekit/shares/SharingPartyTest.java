package io.garblekit.shares;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.SoftSpoken;
import io.garblekit.security.CheatingException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.DeclaredSteps;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Side;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SharingPartyTest {
    private static final int FIRST = 0;
    private static final int SECOND = 1;

    private List<Side> sides = sidesOf(0);
    private BiConsumer<Integer, Authenticator> beforeUse = (role, party) -> {};

    /** The last size has two lots, and a task that takes buckets from both. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 129, 20_000, 140_000})
    void triplesAreRandomAndRight(int count) {
        List<Outcome<List<Bits>>> run = openedTriples(count);
        List<Bits> xyz = run.get(FIRST).get();
        assertThat(run.get(SECOND).get()).isEqualTo(xyz);
        assertRight(xyz);
        if (count >= 20_000) {
            assertThat(IntStream.range(0, count).map(xyz.get(2)::get).sum())
                    .isBetween(count * 23 / 100, count * 27 / 100);
        }
        assertThat(sides).allMatch(side -> side.toolkit.pool().buffersLent() == 0);
    }

    @Test
    void localOperationsKeepTheMacs() {
        Bits known = new Coins(9).bits(200);
        List<Bits> values = play((role, party, arena) -> {
                    Shares a = party.random(200, arena);
                    Shares b = party.random(200, arena);
                    Shares notA = party.xor(a, Bits.ones(200), arena);
                    return open(
                            party, a, b, party.xor(a, b, arena), party.and(a, known, arena), party.and(notA, b, arena));
                })
                .get(SECOND)
                .get();
        Bits a = values.get(0);
        Bits b = values.get(1);
        assertThat(values.subList(2, 5))
                .containsExactly(
                        a.xor(b), Bits.of(200, i -> a.get(i) & known.get(i)), Bits.of(200, i -> ~a.get(i) & b.get(i)));
    }

    /** The spoiled half matters only if the peer's bit of x is 1. */
    @ParameterizedTest
    @ValueSource(ints = {FIRST, SECOND})
    void aSpoiledHalfGateIsCaughtHalfOfTheTimeAndOtherwiseHarmless(int cheater) {
        int caught = 0;
        for (int seed = 0; seed < 40; seed++) {
            sides = sidesOf(seed);
            sides.get(cheater).tap.flip(Steps.HALVES, 0, 5);
            Outcome<List<Bits>> victim = openedTriplesAgainst(cheater);
            if (victim.failure() == null) {
                assertRight(victim.get());
            } else {
                victim.assertCaughtCheating("a leaky triple is wrong");
                caught++;
            }
        }
        assertThat(caught).isBetween(10, 30);
    }

    @ParameterizedTest
    @ValueSource(ints = {FIRST, SECOND})
    void aFlippedLowestBitOfSIsCaughtBeforeAnyCoinOrHashIsShown(int cheater) {
        flipFirstBitsOfS(cheater, 1);
        openedTriplesAgainst(cheater).assertCaughtCheating("a leaky triple is wrong");
        assertThat(sides.get(1 - cheater).tap.stepsSent())
                .doesNotContain(
                        Steps.FIRSTS_HASH.opening(),
                        Steps.FIRSTS_COINS,
                        Steps.SECONDS_COINS.opening(),
                        Steps.DIFFERENCES);
    }

    @ParameterizedTest
    @ValueSource(ints = {FIRST, SECOND})
    void aDeltaWithTheWrongLowestBitIsCaught(int cheater) {
        beforeUse = (role, party) -> party.delta().putByte(0, party.delta().getByte(0) ^ (role == cheater ? 1 : 0));
        openedTriplesAgainst(cheater).assertCaughtCheating("a leaky triple is wrong");
    }

    /** An opening is a salt and the value. The first party's bits end in its coins for the check. */
    @ParameterizedTest
    @CsvSource({
        "0, shares/firsts-bits/open, 16, does not match its commitment",
        "0, shares/firsts-bits/open, -1, does not match its commitment",
        "0, shares/firsts-hash/open, 0, does not match its commitment",
        "1, shares/seconds-coins/open, -1, does not match its commitment",
        "1, shares/seconds-hash, 0, a leaky triple is wrong",
        "0, shares/differences, 0, buckets' opened bits",
        "1, shares/differences, 0, buckets' opened bits",
        "0, shares/differences, -1, buckets' opened bits",
        "1, shares/differences, -1, buckets' opened bits",
        "0, shares/mac-sums, 0, buckets' opened bits",
        "1, shares/mac-sums, -1, buckets' opened bits",
        "0, shares/opening, 0, MACs of opened shares",
        "1, shares/opening, -1, MACs of opened shares",
        "0, softspoken/sums, 0, inconsistent bits",
        "1, softspoken/sums, 0, inconsistent bits"
    })
    void aFlippedBitIsCaught(int cheater, @DeclaredSteps.ById Step step, int offset, String check) {
        sides.get(cheater).tap.flip(step, 0, offset);
        openedTriples(128).get(1 - cheater).assertCaughtCheating(check);
    }

    /** The first sums belong to the triples' x and y, and the next to the leaky triples. */
    @ParameterizedTest
    @ValueSource(ints = {FIRST, SECOND})
    void noHalfGateLeavesBeforeTheOtsHavePassed(int cheater) {
        sides.get(cheater).tap.flip(DeclaredSteps.step("softspoken/sums"), 1, 0);
        openedTriples(128).get(1 - cheater).assertCaughtCheating("inconsistent bits");
        assertThat(sides.get(1 - cheater).tap.stepsSent()).doesNotContain(Steps.HALVES);
    }

    /** The rows of the opened bits are d, and then each layer's e. Only the first layer has no shift. */
    @ParameterizedTest
    @ValueSource(ints = {FIRST, SECOND})
    void eitherPartysCoinsMoveEveryLayerButTheFirst(int role) {
        List<Buffer> opened = new ArrayList<>();
        for (int coins = 0; coins < 2; coins++) {
            sides = sidesOf(0);
            Coins own = sides.get(role).coins;
            byte[] forced = new Coins(coins).bytes(32);
            beforeUse = (each, party) -> {
                if (each == role) {
                    own.force(forced);
                }
            };
            openedTriples(4096).get(FIRST).get();
            opened.add(Buffer.copyOf(sides.get(FIRST).sent(Steps.DIFFERENCES).get(0)));
        }
        assertThat(IntStream.range(0, 5)
                        .mapToObj(row -> opened.get(0)
                                .part(row, 5)
                                .contentEquals(opened.get(1).part(row, 5))))
                .containsExactly(false, true, false, false, false);
    }

    @ParameterizedTest
    @CsvSource({
        "shares/halves, a leaky triple is wrong",
        "softspoken/corrections, inconsistent bits",
        "shares/differences, opened bits"
    })
    void aMessageOfAnotherLotIsCaught(@DeclaredSteps.ById Step step, String check) {
        Side cheater = sides.get(SECOND);
        AtomicBoolean replaying = new AtomicBoolean();
        cheater.tap.replace(message -> List.of(
                replaying.get() && message.is(step)
                        ? message.with(cheater.sent(step).stream()
                                .filter(old -> old.length == message.bytes().length)
                                .findFirst()
                                .orElseThrow())
                        : message));
        play((role, party, arena) -> {
                    party.triples(128, arena);
                    replaying.compareAndSet(false, role == SECOND);
                    return party.triples(128, arena);
                })
                .get(FIRST)
                .assertCaughtCheating(check);
    }

    /** Under equal coefficients the two errors would cancel. */
    @ParameterizedTest
    @ValueSource(ints = {FIRST, SECOND})
    void twoFlippedBitsInOneOpenedRowAreCaught(int cheater) {
        sides.get(cheater).tap.flip(Steps.DIFFERENCES, 0, 0).flip(Steps.DIFFERENCES, 0, 1);
        openedTriples(128).get(1 - cheater).assertCaughtCheating("opened bits");
    }

    @ParameterizedTest
    @ValueSource(ints = {FIRST, SECOND})
    void twoFlippedLowestBitsOfSAreCaught(int cheater) {
        flipFirstBitsOfS(cheater, 3);
        openedTriplesAgainst(cheater).assertCaughtCheating("a leaky triple is wrong");
    }

    /** The lot has ten parts, and only the first is wrong. */
    @Test
    void noCoinIsShownIfAnEarlyPartFails() {
        flipFirstBitsOfS(SECOND, 1);
        openedTriples(20_000).get(FIRST).assertCaughtCheating("a leaky triple is wrong");
        assertThat(sides.get(FIRST).tap.stepsSent()).doesNotContain(Steps.FIRSTS_COINS, Steps.DIFFERENCES);
    }

    @Test
    void noTweakNoStreamAndNoChallengeRepeatsOverPartsAndCalls() {
        List<Long> tweaks = new ArrayList<>();
        List<String> streams = new ArrayList<>();
        sides.get(FIRST).afterKernelCall = (name, arguments) -> {
            if (name.equals("leakyAnd")) {
                LongStream.range(0, ((Buffer) arguments[5]).size() / 16)
                        .forEach(i -> tweaks.add((long) arguments[2] + i));
            } else if (name.equals("sumLeaves")) {
                long seed = ((Buffer) arguments[0]).getLong(0);
                LongStream.range(0, ((Buffer) arguments[5]).size() / 2048)
                        .forEach(i -> streams.add(seed + " " + ((long) arguments[2] + i)));
            }
        };
        play((role, party, arena) -> List.of(party.triples(5000, arena), party.triples(5000, arena)))
                .forEach(Outcome::get);

        assertThat(new HashSet<>(tweaks)).hasSameSizeAs(tweaks).hasSizeGreaterThan(40_000);
        assertThat(new HashSet<>(streams)).hasSameSizeAs(streams).hasSizeGreaterThan(2000);
        for (Step step : List.of(Steps.CHALLENGE, DeclaredSteps.step("softspoken/challenge"))) {
            assertThat(sides.get(FIRST).sent(step).stream().map(Arrays::hashCode))
                    .hasSizeGreaterThan(1)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void eachPartyAddsFreshCoinsToTheTriplesCheck() {
        openedTriples(5000).forEach(Outcome::get);
        for (List<byte[]> messages : List.of(
                sides.get(FIRST).sent(Steps.FIRSTS_BITS.opening()),
                sides.get(SECOND).sent(Steps.SECONDS_BITS))) {
            assertThat(messages.stream().map(bytes -> Buffer.copyOf(bytes).getLong(bytes.length - Long.BYTES)))
                    .hasSizeGreaterThan(1)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aFailedCheckDestroysDelta() {
        sides.get(SECOND).tap.flip(Steps.MAC_SUMS, 0, 0);
        play((role, party, arena) -> {
                    if (role == SECOND) {
                        return party.triples(1, arena);
                    }
                    assertThatThrownBy(() -> party.triples(1, arena)).isInstanceOf(CheatingException.class);
                    return assertThatThrownBy(() -> party.random(1, arena)).hasMessageContaining("was destroyed");
                })
                .get(FIRST)
                .get();
    }

    private interface Script<T> {
        T play(int role, SharingParty party, Arena arena);
    }

    /** A cheating first party would not stop at its own comparison, so it is shown the hash that it has itself. */
    private Outcome<List<Bits>> openedTriplesAgainst(int cheater) {
        if (cheater == FIRST) {
            Side first = sides.get(FIRST);
            BiConsumer<String, Object[]> script = first.afterKernelCall;
            AtomicReference<byte[]> hash = new AtomicReference<>();
            AtomicBoolean summed = new AtomicBoolean();
            first.afterKernelCall = script.andThen((name, arguments) -> {
                if (summed.getAndSet(name.equals("gf128Sums")) && name.equals("sha256")) {
                    hash.set(((Buffer) arguments[4]).toArray());
                }
            });
            sides.get(SECOND).tap.replace(Steps.SECONDS_HASH, 0, message -> List.of(message.with(hash.get())));
        }
        return openedTriples(128).get(1 - cheater);
    }

    private List<Outcome<List<Bits>>> openedTriples(int count) {
        return play((role, party, arena) -> {
            Triples triples = party.triples(count, arena);
            return open(party, triples.x(), triples.y(), triples.z());
        });
    }

    private void flipFirstBitsOfS(int cheater, int mask) {
        AtomicBoolean flipped = new AtomicBoolean();
        sides.get(cheater).afterKernelCall = (name, arguments) -> {
            if (name.equals("lowestBits") && !flipped.getAndSet(true)) {
                Buffer bits = (Buffer) arguments[1];
                bits.putByte(0, bits.getByte(0) ^ mask);
            }
        };
    }

    private static List<Bits> open(SharingParty party, Shares... all) {
        Stream.of(all).forEach(party::show);
        return Stream.of(all).map(party::learn).toList();
    }

    private <T> List<Outcome<T>> play(Script<T> script) {
        IntFunction<Function<Channel, T>> roles = role -> channel -> {
            Side side = sides.get(role);
            Channel tapped = side.tap.on(channel);
            Authenticator own =
                    Authenticator.open(tapped, side.toolkit, Match.DOMAIN, role == FIRST, SoftSpoken.DEFAULT);
            beforeUse.accept(role, own);
            try (SharingParty party = new SharingParty(tapped, own, 40);
                    Arena arena = side.toolkit.arena()) {
                return script.play(role, party, arena);
            }
        };
        Both<T, T> both = Match.overChannel(roles.apply(FIRST), roles.apply(SECOND));
        return List.of(both.first(), both.second());
    }

    private static void assertRight(List<Bits> xyz) {
        assertThat(xyz.get(2))
                .isEqualTo(Bits.of(
                        xyz.get(0).length(), i -> xyz.get(0).get(i) & xyz.get(1).get(i)));
    }

    private static List<Side> sidesOf(int seed) {
        return List.of(new Side(FIRST, 2 * seed), new Side(SECOND, 2 * seed + 1));
    }
}
