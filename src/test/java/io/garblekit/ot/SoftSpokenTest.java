package io.garblekit.ot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Buffer;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Match;
import io.garblekit.testing.Side;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SoftSpokenTest {
    private static final int COUNT = 1024;

    private final Side sender = new Side(0, 1);
    private final Side receiver = new Side(1, 2);
    private final Buffer delta = new Coins(3).buffer(16);
    private Buffer keys;
    private Buffer bits;
    private Buffer macs;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void eachMacIsItsKeyPlusItsBitTimesDelta(int k) {
        int count = 2 * Leaves.TILE + 3 * 128;
        assertCorrelated(run(k, count, false));
        assertThat(BitSet.valueOf(bits.toArray()).cardinality()).isBetween(count * 47 / 100, count * 53 / 100);
        long corrections = receiver.sent(Leaves.CORRECTIONS).stream()
                .mapToLong(bytes -> bytes.length)
                .sum();
        assertThat((double) corrections).isEqualTo((count + 128) * new SoftSpoken(k).bytesPerOt());

        assertCorrelated(run(k, count, true));
        assertThat(bits.toArray()).isEqualTo(new Coins(4).bytes(count / 8));
    }

    @Test
    void manyChecksOverlapAndNoStreamRepeats() {
        assertCorrelated(run(4, 18 * 8 * Leaves.TILE + 128, false));
        assertThat(IntStream.range(0, keys.size() / 2048).mapToObj(i -> keys.getLong(2048 * i)))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 3, 127})
    void aFalseTreeIsCaught(int level) {
        receiver.tap.flip(LeafTrees.LEVELS, 0, 16 * level).flip(LeafTrees.LEVELS, 0, 16 * (128 + level));
        run(4, COUNT, false).first().assertCaughtCheating("leaves do not match their tags");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 32, -1})
    void falseTagsAreCaught(int offset) {
        receiver.tap.flip(LeafTrees.TAGS, 0, offset);
        run(4, COUNT, false).first().assertCaughtCheating("leaves do not match their tags");
    }

    /** If equal leaves gave equal streams, all rows would be equal, and each MAC would be all zeros or all ones. */
    @Test
    void theSameTreeInEveryChunkStillGivesUnrelatedRows() {
        byte[] leaves = new Coins(5).bytes(32);
        AtomicInteger trees = new AtomicInteger();
        receiver.afterKernelCall = (name, arguments) -> {
            if (name.equals("sha256") && ((Buffer) arguments[3]).size() == 16 && trees.get() < 128) {
                ((Buffer) arguments[4]).put(0, leaves);
                trees.incrementAndGet();
            }
        };
        assertCorrelated(run(1, COUNT, false));
        assertThat(trees).hasValue(128);
        assertThat(IntStream.range(0, COUNT).mapToObj(i -> macs.getLong(16 * i)))
                .doesNotHaveDuplicates();
    }

    /** It amounts to a guess that the chunk of Δ is zero. Message 0 corrects the block that blinds the check. */
    @ParameterizedTest
    @CsvSource({"0, 0x00", "0, 0x10", "1, 0x00", "1, 0x10", "1, 0xf0"})
    void aFalseCorrectionInOneChunkIsCaughtUnlessItChangesNothing(int message, int firstByteOfDelta) {
        delta.putByte(0, firstByteOfDelta);
        receiver.tap.flip(Leaves.CORRECTIONS, message, 0);
        Both<?, ?> run = run(4, COUNT, false);
        if (firstByteOfDelta == 0) {
            assertCorrelated(run);
        } else {
            run.first().assertCaughtCheating("inconsistent bits");
            assertThat(keys.toArray()).containsOnly(0);
        }
    }

    /** Under equal coefficients the errors in two blocks of a row would cancel. */
    @Test
    void twoEqualFalseCorrectionsAreCaught() {
        delta.putByte(0, 0x10);
        receiver.tap.flip(Leaves.CORRECTIONS, 1, 0).flip(Leaves.CORRECTIONS, 1, 16);
        run(4, COUNT, false).first().assertCaughtCheating("inconsistent bits");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1})
    void falseSumsAreCaughtAndEndTheSender(int offset) {
        receiver.tap.flip(Leaves.SUMS, 0, offset);
        Match.overChannel(
                        channel -> {
                            SoftSpokenSender own =
                                    SoftSpoken.DEFAULT.sender(channel, sender.toolkit, Match.DOMAIN, delta);
                            assertThatThrownBy(() -> own.extendRandom(Buffer.allocate(2048)))
                                    .hasMessageContaining("inconsistent bits");
                            return assertThatThrownBy(() -> own.extendRandom(Buffer.allocate(2048)))
                                    .hasMessageContaining("were destroyed");
                        },
                        channel -> receive(4, 128, false, channel))
                .first()
                .get();
        assertThat(sender.toolkit.pool().buffersLent()).isZero();
    }

    /** A sender that knows all else cannot tell the bits from their sum, since a fresh block blinds it. */
    @Test
    void theSumOfChosenBitsIsBlinded() {
        run(4, COUNT, true).first().get();
        Buffer challenge = Buffer.copyOf(sender.sent(Leaves.CHALLENGE).get(0));

        sender.tap.replace(Leaves.CHALLENGE, 1, message -> List.of(message.with(challenge.toArray())));
        run(4, COUNT, true);
        assertThat(receiver.sent(Leaves.SUMS).stream()
                        .map(sums -> Buffer.copyOf(sums).getLong(0)))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 9})
    void anImpossibleKIsRefused(int k) {
        assertThatThrownBy(() -> OtExtensions.softSpoken(k)).hasMessageContaining("k is from 1 to 8");
    }

    private Both<?, ?> run(int k, int count, boolean chosen) {
        keys = Buffer.allocate(16 * count);
        return Match.overChannel(
                channel -> {
                    try (SoftSpokenSender own =
                            new SoftSpoken(k).sender(sender.tap.on(channel), sender.toolkit, Match.DOMAIN, delta)) {
                        if (chosen) {
                            own.extendChosen(keys);
                        } else {
                            own.extendRandom(keys);
                        }
                        return true;
                    }
                },
                channel -> receive(k, count, chosen, channel));
    }

    private boolean receive(int k, int count, boolean chosen, Channel channel) {
        bits = new Coins(4).buffer(count / 8);
        macs = Buffer.allocate(16 * count);
        try (SoftSpokenReceiver own =
                new SoftSpoken(k).receiver(receiver.tap.on(channel), receiver.toolkit, Match.DOMAIN)) {
            if (chosen) {
                own.extendChosen(bits, macs);
            } else {
                own.extendRandom(bits, macs);
            }
            return true;
        }
    }

    private void assertCorrelated(Both<?, ?> run) {
        run.first().get();
        run.second().get();
        assertThat(sender.toolkit
                        .xorWhere(Buffer.copyOf(keys.toArray()), delta, bits)
                        .contentEquals(macs))
                .isTrue();
    }
}
