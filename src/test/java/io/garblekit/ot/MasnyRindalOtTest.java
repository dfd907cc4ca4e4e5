package io.garblekit.ot;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.backend.Backend;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.P256;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.Malicious;
import io.garblekit.testing.Both;
import io.garblekit.testing.Match;
import io.garblekit.testing.Wiretap;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MasnyRindalOtTest {
    private static final Domain DOMAIN = Domain.of("test");
    private static final int COUNT = 11;
    private static final Bits CHOICES = Bits.of(COUNT, i -> i / 2);

    private final Wiretap sender = new Wiretap();
    private final Wiretap receiver = new Wiretap();

    @ParameterizedTest
    @CsvSource({"AUTO, AUTO", "AUTO, PORTABLE", "PORTABLE, AUTO"})
    void theReceiverGetsTheChosenKeyAndAllKeysDiffer(Backend senders, Backend receivers) {
        Both<Buffer, Buffer> run = transfer(senders, receivers);
        Buffer pairs = run.first().get();
        for (int i = 0; i < COUNT; i++) {
            assertThat(run.second().get().item(i, 16).toArray())
                    .isEqualTo(pairs.item(CHOICES.get(i) * COUNT + i, 16).toArray());
        }
        assertAllKeysDiffer(pairs);
    }

    @Test
    void aReceiverThatRepeatsOnePointGetsNoRelatedKeys() {
        receiver.edit(MasnyRindalOt.RECEIVERS_POINTS, 0, points -> {
            for (int at = 65; at < points.length; at += 65) {
                System.arraycopy(points, 0, points, at, 65);
            }
        });
        assertAllKeysDiffer(transfer(Backend.AUTO, Backend.AUTO).first().get());
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "PORTABLE"})
    void anInvalidPointFromTheSenderIsCaught(Backend backend) {
        sender.flip(MasnyRindalOt.SENDERS_POINT, 0, -1);
        transfer(backend, backend).second().assertCaughtCheating("invalid point");
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "PORTABLE"})
    void anInvalidPointFromTheReceiverIsCaught(Backend backend) {
        receiver.flip(MasnyRindalOt.RECEIVERS_POINTS, 0, -1);
        transfer(backend, backend).first().assertCaughtCheating("invalid point");
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "PORTABLE"})
    void pointsThatAddUpToTheIdentityAreCaught(Backend backend) {
        receiver.edit(MasnyRindalOt.RECEIVERS_POINTS, 0, points -> {
            P256 group = new P256();
            byte[] second = Arrays.copyOfRange(points, 65, 130);
            byte[] message = Toolkit.create().hash().digest(DOMAIN.child("base OT point"), new byte[5], second);
            System.arraycopy(group.encode(group.hashToGroup(message).negate()), 0, points, 0, 65);
        });
        transfer(backend, backend).first().assertCaughtCheating("identity");
    }

    private static void assertAllKeysDiffer(Buffer pairs) {
        assertThat(IntStream.range(0, 2 * COUNT).mapToObj(i -> pairs.getLong(16 * i)))
                .doesNotHaveDuplicates();
    }

    private Both<Buffer, Buffer> transfer(Backend senders, Backend receivers) {
        BaseOt<Malicious> ot = MasnyRindalOt.onP256();
        return Match.overChannel(
                channel -> {
                    Buffer pairs = Buffer.allocate(2 * COUNT * 16);
                    ot.send(sender.on(channel), Toolkit.create(senders), DOMAIN, pairs);
                    return pairs;
                },
                channel -> {
                    Buffer keys = Buffer.allocate(COUNT * 16);
                    ot.receive(receiver.on(channel), Toolkit.create(receivers), DOMAIN, CHOICES, keys);
                    return keys;
                });
    }
}
