package io.garblekit.ot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.Step;
import io.garblekit.kernel.jni.LibOteParty;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import io.garblekit.security.GarblekitException;
import io.garblekit.security.Malicious;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Match;
import io.garblekit.testing.Wiretap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Hostile peers of a real libOTe. A mistake here would end the JVM. */
class LibOteTest {
    private static final Domain DOMAIN = Domain.of("test");
    private static final int COUNT = 1000;

    private final Toolkit toolkit = Toolkit.create();
    private Wiretap sendersTap = new Wiretap();
    private Wiretap receiversTap = new Wiretap();

    static List<String> providers() {
        return List.of("libote-softspoken", "libote-silent");
    }

    @ParameterizedTest
    @MethodSource("providers")
    void everyMessageThatIsCorruptedIsCaught(String provider) {
        forEachMessage(provider, LibOteCourier.MESSAGE, (tap, occurrence) -> {
            tap.edit(LibOteCourier.MESSAGE, occurrence, bytes -> new Random(occurrence).nextBytes(bytes));
            Both<?, ?> run = run(provider, COUNT, COUNT);
            assertThat(Arrays.asList(run.first().failure(), run.second().failure()))
                    .as("message %d", occurrence)
                    .hasAtLeastOneElementOfType(CheatingException.class)
                    .allMatch(failure -> failure == null || failure instanceof GarblekitException);
        });
    }

    @ParameterizedTest
    @MethodSource("providers")
    void everyWrongSizeIsCaughtBeforeAnythingIsAllocated(String provider) {
        List<IntUnaryOperator> changes =
                List.of(size -> 0, size -> -1, size -> size + 1, size -> 8, size -> Integer.MAX_VALUE);
        for (IntUnaryOperator change : changes) {
            forEachMessage(provider, LibOteCourier.SIZE, (tap, occurrence) -> {
                boolean bySender = tap == sendersTap;
                tap.edit(LibOteCourier.SIZE, occurrence, bytes -> {
                    ByteBuffer size = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
                    size.putInt(0, change.applyAsInt(size.getInt(0)));
                });
                Both<?, ?> run = run(provider, COUNT, COUNT);
                (bySender ? run.second() : run.first()).assertCaughtCheating("libOTe found");
            });
        }
    }

    @ParameterizedTest
    @MethodSource("providers")
    void aChannelThatIsCutAtAnyMessageThrowsAndLeavesNoBuffer(String provider) {

        for (Step step : List.of(LibOteCourier.SIZE, LibOteCourier.MESSAGE)) {
            forEachMessage(provider, step, (tap, occurrence) -> {
                tap.replace(step, occurrence, message -> {
                    throw new PeerException("cut");
                });
                Both<?, ?> run = run(provider, COUNT, COUNT);
                assertThat((tap == sendersTap ? run.second() : run.first()).failure())
                        .isInstanceOf(PeerException.class);
            });
        }
        assertThat(toolkit.pool().buffersLent()).isZero();
    }

    @ParameterizedTest
    @MethodSource("providers")
    void sidesThatDifferInTheCountDoNotBothFinish(String provider) {
        run(provider, COUNT, COUNT - 1).first().assertCaughtCheating("another number of OTs");
    }

    @ParameterizedTest
    @MethodSource("providers")
    void aBatchOfSeveralCallsOrRoundsIsRight(String provider) {
        List.of(100_000, (1 << 20) + 1000).forEach(count -> assertRight(provider, count));
    }

    @Test
    void aSilentRoundWhoseTreesAreNotFullIsRefused() {
        Fixtures.maliciousOt("libote-silent");
        assertThatThrownBy(() -> LibOteParty.silent(true, Buffer.allocate(Buffer.BLOCK), 65_664))
                .hasMessageContaining("wrong size");
    }

    @Test
    void aCallOutOfOrderOrOfAWrongSizeThrows() {
        Fixtures.maliciousOt("libote-softspoken");
        Buffer block = Buffer.allocate(Buffer.BLOCK);
        assertThatThrownBy(() -> LibOteParty.softSpoken(true, Buffer.allocate(1)))
                .isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> LibOteParty.silent(true, block, 0)).isInstanceOf(IllegalStateException.class);
        for (LibOteParty party : List.of(
                LibOteParty.softSpoken(true, block),
                LibOteParty.softSpoken(false, block),
                LibOteParty.silent(true, block, 1 << 16),
                LibOteParty.silent(false, block, 1 << 16))) {
            assertThatThrownBy(() -> party.setBaseOts(block, block)).hasMessageContaining("wrong size");
            assertThatThrownBy(() -> party.sampleBaseChoices(block)).hasMessageContaining("wrong size");
            assertThatThrownBy(() -> party.extend(Buffer.allocate(1 << 20), Buffer.allocate(1 << 13), null))
                    .hasMessageContaining("out of order");
            party.close();
            party.close();
            assertThatThrownBy(party::baseOts).hasMessageContaining("closed");
        }
    }

    /** Of either side in an honest run, each time with fresh taps. */
    private void forEachMessage(String provider, Step step, BiConsumer<Wiretap, Integer> attack) {
        freshTaps();
        run(provider, COUNT, COUNT).first().get();
        List<Long> counts = Stream.of(sendersTap, receiversTap)
                .map(tap -> tap.transcript().stream()
                        .filter(message -> message.sent() && message.is(step))
                        .count())
                .toList();
        assertThat(counts).allMatch(count -> count > 1);
        for (int side = 0; side < 2; side++) {
            // Silent OT's sender has a message for every eight trees.
            int count = counts.get(side).intValue();
            for (int occurrence = 0;
                    occurrence < count;
                    occurrence += occurrence < 4 || occurrence > count - 4 ? 1 : Math.min(16, count - 3 - occurrence)) {
                freshTaps();
                attack.accept(side == 0 ? sendersTap : receiversTap, occurrence);
            }
        }
    }

    private void assertRight(String provider, int count) {
        Both<byte[], byte[]> run = run(provider, count, count);
        try (Arena arena = toolkit.arena()) {
            assertThat(toolkit.select(Buffer.copyOf(run.first().get()), choicesFor(count), arena)
                            .contentEquals(Buffer.copyOf(run.second().get())))
                    .isTrue();
        }
    }

    private void freshTaps() {
        sendersTap = new Wiretap();
        receiversTap = new Wiretap();
    }

    private static Bits choicesFor(int count) {
        return new Coins(1).bits(count);
    }

    private Both<byte[], byte[]> run(String provider, int sent, int received) {
        OtExtension<Malicious> extension = Fixtures.maliciousOt(provider);
        return Match.overChannel(
                channel -> {
                    try (OtSender sender = extension.sender(sendersTap.on(channel), toolkit, DOMAIN);
                            SenderBatch batch = sender.extend(sent);
                            Arena arena = toolkit.arena()) {
                        return batch.random(0, sent, arena).toArray();
                    }
                },
                channel -> {
                    try (OtReceiver receiver = extension.receiver(receiversTap.on(channel), toolkit, DOMAIN);
                            ReceiverBatch batch = receiver.extend(choicesFor(received));
                            Arena arena = toolkit.arena()) {
                        return batch.random(0, received, arena).toArray();
                    }
                });
    }
}
