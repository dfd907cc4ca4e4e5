package io.garblekit.ot;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Match;
import io.garblekit.testing.Wiretap;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeltaOtTest {
    private static final Domain DOMAIN = Domain.of("test");

    @ParameterizedTest
    @CsvSource({"40, 1, 168", "40, 1000, 168", "41, 128, 176", "80, 300, 208"})
    void theReceiverGetsTheStringOfItsChoiceUnderTheSendersDelta(int security, int count, int columns) {
        Coins coins = new Coins(1);
        Toolkit toolkit = Toolkit.create();
        Buffer delta = coins.buffer(Buffer.BLOCK);
        Bits choices = count == 128 ? Bits.zeros(count) : coins.bits(count);
        Wiretap tap = new Wiretap();
        Both<Buffer, Buffer> run = Match.overChannel(
                channel -> new DeltaOt(tap.on(channel), toolkit, security)
                        .send(
                                OtExtensions.kos().receiver(channel, toolkit, DOMAIN),
                                DOMAIN,
                                delta,
                                count,
                                toolkit.arena()),
                channel -> new DeltaOt(channel, toolkit, security)
                        .receive(
                                OtExtensions.kos().sender(channel, toolkit, DOMAIN), DOMAIN, choices, toolkit.arena()));

        Buffer zeros = run.first().get();
        assertThat(IntStream.range(0, count).mapToObj(i -> zeros.getLong(i * Buffer.BLOCK)))
                .doesNotHaveDuplicates()
                .doesNotContain(0L);
        assertThat(run.second().get().toArray())
                .isEqualTo(toolkit.xorWhere(zeros, delta, choices).toArray());
        assertThat(tap.transcript())
                .extracting(Wiretap.Message::step)
                .containsExactly(DeltaOt.COLUMNS, DeltaOt.CHALLENGE, DeltaOt.SUMS, DeltaOt.EXTRACTOR);
        assertThat(Arrays.copyOf(tap.transcript().get(2).bytes(), Buffer.BLOCK))
                .as("the sum of the choices is blinded, even if they are zeros")
                .isNotEqualTo(new byte[Buffer.BLOCK]);
        byte[] extractor = tap.transcript().get(3).bytes();
        assertThat(extractor).hasSize((columns + 1) * Buffer.BLOCK);
        assertThat(Arrays.copyOfRange(extractor, columns * Buffer.BLOCK, extractor.length))
                .isNotEqualTo(delta.toArray());
    }
}
