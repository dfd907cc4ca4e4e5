package io.garblekit.ot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.channel.Step;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.PeerException;
import io.garblekit.security.SemiHonest;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Wiretap;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OtExtensionTest {
    private static final Domain DOMAIN = Domain.of("test");

    private final Coins coins = new Coins(1);
    private final Coins sendersCoins = new Coins(2);
    private final Toolkit toolkit = coins.toolkit();
    private final Network network = new InMemoryNetwork();
    private final Wiretap tap = new Wiretap();
    private final Channel sendersChannel = network.connect("sender", "receiver");
    private final Channel receiversChannel = tap.on(network.connect("receiver", "sender"));
    private final Arena sendersArena = toolkit.arena();
    private final Arena arena = toolkit.arena();
    private OtSender sender;
    private OtReceiver receiver;

    static List<String> extensions() {
        return List.of("kos", "iknp", "softspoken", "libote-softspoken", "libote-silent");
    }

    @ParameterizedTest
    @MethodSource("extensions")
    void allThreeKindsDeliverTheChosenMessage(String extension) {
        setUp(extension);
        for (int count : new int[] {0, 1, 43, 128, 5461, 20_000, 50_000}) {
            Bits choices = coins.bits(3 * count);
            Both<SenderBatch, ReceiverBatch> batches = extend(choices);
            try (SenderBatch sent = batches.first().get();
                    ReceiverBatch received = batches.second().get()) {
                assertChosen(
                        sent.random(0, count, sendersArena), choices.slice(0, count), received.random(0, count, arena));

                Buffer delta = coins.buffer(16);
                Buffer zeros = sent.sendCorrelated(sendersChannel, count, count, delta, sendersArena);
                assertThat(received.receiveCorrelated(receiversChannel, count, count, arena)
                                .toArray())
                        .isEqualTo(toolkit.xorWhere(zeros, delta, choices.slice(count, count))
                                .toArray());

                Buffer pair = coins.buffer(2 * count * 48);
                sent.send(sendersChannel, 2 * count, count, pair);
                assertChosen(
                        pair,
                        choices.slice(2 * count, count),
                        received.receive(receiversChannel, 2 * count, count, 3, arena));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("extensions")
    void noPadRepeatsEvenIfTheSendersSecretIsZero(String extension) {
        sendersCoins.force(new byte[16]);
        setUp(extension);
        List<Long> pads = new ArrayList<>();
        for (int batch = 0; batch < 2; batch++) {
            Buffer pair = extend(Bits.zeros(128)).first().get().random(0, 128, arena);
            IntStream.range(0, 256).forEach(i -> pads.add(pair.getLong(16 * i)));
        }
        assertThat(pads).doesNotHaveDuplicates();
    }

    @Test
    void noColumnRepeats() {
        setUp("kos");
        extend(Bits.zeros(128)).first().get();
        extend(Bits.zeros(128)).first().get();
        assertThat(sentByReceiver(Matrix.COLUMNS_STEP)
                        .map(columns -> Buffer.copyOf(columns).getLong(0)))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    /** If two columns encrypted the same blocks, one guess at a key would test both. */
    @ParameterizedTest
    @MethodSource("io.garblekit.testing.Fixtures#kernels")
    void everyColumnHasANonceOfItsOwn(Kernel kernel) {
        try (Matrix matrix = new Matrix(Toolkit.on(kernel), DOMAIN, 0, 128, true)) {
            Matrix.Chunk chunk = matrix.chunks().get(0);
            Buffer equalKeys = arena.blocks(Seeds.COLUMNS);
            matrix.addStreams(equalKeys, chunk, chunk.cells());
            assertThat(IntStream.range(0, Seeds.COLUMNS * chunk.blocks())
                            .mapToObj(block -> chunk.cells().getLong(block * Buffer.BLOCK)))
                    .hasSize(256)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void theCheckIsBlindedByAWholeBlock() {
        setUp("kos");
        extend(Bits.zeros(128)).first().get();
        assertThat(sentByReceiver(Matrix.COLUMNS_STEP))
                .singleElement()
                .matches(columns -> columns.length == 2 * 128 * 16);
        Buffer choiceSum =
                Buffer.copyOf(sentByReceiver(Matrix.SUMS_STEP).findFirst().orElseThrow());
        assertThat(Long.bitCount(choiceSum.getLong(0)) + Long.bitCount(choiceSum.getLong(8)))
                .isBetween(40, 88);
    }

    @Test
    void inconsistentColumnsAreCaughtAndTheSeedsAreThenRefused() {
        setUp("kos");
        // The first OT's choice differs in half of the columns.
        tap.edit(Matrix.COLUMNS_STEP, 0, columns -> {
            for (int column = 0; column < 64; column++) {
                columns[column * columns.length / 128] ^= 1;
            }
        });
        extend(coins.bits(500)).first().assertCaughtCheating("inconsistent choices");
        assertThatThrownBy(() -> sender.extend(500))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("destroyed");
    }

    @Test
    void aFalseSumForTheLastColumnIsCaught() {
        setUp("kos");
        tap.flip(Matrix.SUMS_STEP, 0, -1);
        extend(coins.bits(500)).first().assertCaughtCheating("inconsistent choices");
    }

    @ParameterizedTest
    @MethodSource("extensions")
    void aLostConnectionDestroysTheSeeds(String extension) {
        setUp(extension);
        assertThatThrownBy(() -> sender.extend(OtExtension.MAX_BATCH + 1)).isInstanceOf(IllegalArgumentException.class);
        receiversChannel.close();
        assertThatThrownBy(() -> sender.extend(10)).isInstanceOf(PeerException.class);
        assertThatThrownBy(() -> sender.extend(10)).hasMessageContaining("destroyed");
    }

    @ParameterizedTest
    @MethodSource("extensions")
    void anOtIsUsedOnce(String extension) {
        setUp(extension);
        SenderBatch batch = extend(coins.bits(10)).first().get();
        batch.random(2, 3, arena);
        assertThatThrownBy(() -> batch.random(4, 2, arena)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> batch.random(9, 2, arena)).isInstanceOf(IndexOutOfBoundsException.class);
        batch.close();
        assertThatThrownBy(() -> batch.random(0, 1, arena)).isInstanceOf(IllegalStateException.class);
    }

    private Stream<byte[]> sentByReceiver(Step step) {
        return tap.transcript().stream().filter(message -> message.is(step)).map(Wiretap.Message::bytes);
    }

    private void assertChosen(Buffer pair, Bits choices, Buffer received) {
        int size = choices.length() == 0 ? 0 : received.size() / choices.length();
        for (int i = 0; i < choices.length(); i++) {
            assertThat(received.item(i, size)
                            .contentEquals(pair.part(choices.get(i), 2).item(i, size)))
                    .isTrue();
            assertThat(received.item(i, size)
                            .contentEquals(pair.part(1 - choices.get(i), 2).item(i, size)))
                    .isFalse();
        }
    }

    private void setUp(String name) {
        OtExtension<? extends SemiHonest> extension =
                name.equals("iknp") ? OtExtensions.iknp() : Fixtures.maliciousOt(name);
        Both<OtSender, OtReceiver> sides = Both.run(
                () -> extension.sender(sendersChannel, sendersCoins.toolkit(), DOMAIN),
                () -> extension.receiver(receiversChannel, toolkit, DOMAIN));
        sender = sides.first().get();
        receiver = sides.second().get();
    }

    private Both<SenderBatch, ReceiverBatch> extend(Bits choices) {
        return Both.run(() -> sender.extend(choices.length()), () -> receiver.extend(choices));
    }
}
