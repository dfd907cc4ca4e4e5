package io.garblekit.psi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.Channel;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtensions;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StoreException;
import io.garblekit.security.WeaklyMalicious;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Wiretap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "asynchronous: {0}")
@ValueSource(booleans = {false, true})
class SetIntersectionsTest {
    private static final Domain DOMAIN = Domain.of("test");

    private final Coins coins = new Coins(1);
    private final Coins sendersCoins = new Coins(2);
    private final Wiretap sendersTap = new Wiretap();

    @Parameter
    boolean asynchronous;

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 40", "4, 68", "7, 43", "20, 128"})
    void theReceiverLearnsWhichOfItsItemsTheSenderHas(int items, int bits) {
        Buffer own = coins.buffer(items * Buffer.BLOCK);
        Buffer theirs = Buffer.copyOf(own.toArray());
        // Every other item differs in one bit that counts, and the rest only beyond those bits.
        for (int item = 0; item < items; item++) {
            int bit = item % 2 == 0 ? bits - 1 - item : bits;
            if (bit < 128) {
                int at = item * Buffer.BLOCK + bit / 8;
                theirs.putByte(at, theirs.getByte(at) ^ (1 << (bit % 8)));
            }
        }
        PsiSizes sizes = new PsiSizes(items, bits);
        assertThat(intersect(sizes, theirs, own).get()).isEqualTo(Bits.of(items, item -> item % 2));
        assertThat(intersect(sizes, own, own).get()).isEqualTo(Bits.ones(items));
    }

    @Test
    void theSenderSendsAsManyBytesAsItSays() {
        PsiSizes sizes = new PsiSizes(3, 50);
        intersect(sizes, coins.buffer(48), coins.buffer(48)).get();
        TwoPhasePsi.Bytes bytes = psi().bytes(sizes);
        assertThat(sendersTap.transcript().stream()
                        .filter(message ->
                                message.sent() && message.step().description().contains("PSI"))
                        .mapToInt(message -> message.bytes().length)
                        .sum())
                .isEqualTo(bytes.preparation() + bytes.commitment() + bytes.opening());
    }

    @Test
    void aSenderWhoseOtSecretIsZeroMatchesNothingByThat() {
        sendersCoins.force(new byte[Buffer.BLOCK]);
        assertThat(intersect(new PsiSizes(4, 64), coins.buffer(64), coins.buffer(64))
                        .get())
                .isEqualTo(Bits.zeros(4));
    }

    @Test
    void anAlteredOpeningIsCaught() {
        sendersTap.flip(asynchronous ? PsiSteps.TERMS : PsiSteps.SUMS.opening(), 0, 20);
        intersect(new PsiSizes(4, 64), coins.buffer(64), coins.buffer(64)).assertCaughtCheating("does not match");
    }

    @Test
    void aSetIsShuffledAnewEachTime() {
        PsiRun run = new PsiRun(coins.toolkit(), DOMAIN, new PsiSizes(3, 1));
        Buffer set = Buffer.allocate(48);
        set.putByte(0, 1);
        assertThat(Stream.generate(() -> new ShuffledSet(run, set).bits())
                        .limit(40)
                        .distinct())
                .hasSize(3);
    }

    @Test
    void aPreparationServesOnceAndItsStepsKeepTheirOrder() {
        PsiRun run = new PsiRun(coins.toolkit(), DOMAIN, new PsiSizes(2, 8));
        TwoPhasePsi.Bytes bytes = psi().bytes(run.sizes());
        Buffer state = coins.buffer(bytes.senderState());
        Buffer set = coins.buffer(32);
        Arena arena = run.toolkit().arena();
        Channel channel = new InMemoryNetwork().connect("a", "b");

        assertThatThrownBy(() -> psi().sender(run, state, coins.buffer(16), arena))
                .hasMessageContaining("has 32 bytes");
        PsiSender sender = psi().sender(run, state, set, arena);
        assertThatThrownBy(() -> psi().sender(run, state, set, arena)).isInstanceOf(StoreException.class);
        assertThatThrownBy(() -> sender.open(channel)).hasMessageContaining("after committing");

        PsiReceiver receiver = psi().receiver(run, coins.buffer(bytes.receiverState()), set, arena);
        receiver.sendRequest(channel);
        assertThatThrownBy(() -> receiver.sendRequest(channel)).hasMessageContaining("one request");
        assertThatThrownBy(() -> receiver.open(channel)).hasMessageContaining("both parties have committed");
        assertThatThrownBy(() -> new PsiSizes(257, 8)).isInstanceOf(InvalidInputException.class);
    }

    private TwoPhasePsi<WeaklyMalicious> psi() {
        return asynchronous ? SetIntersections.asynchronous() : SetIntersections.synchronous();
    }

    private Outcome<Bits> intersect(PsiSizes sizes, Buffer senders, Buffer receivers) {
        return Match.overChannel(
                        channel -> send(sendersTap.on(channel), sizes, senders),
                        channel -> receive(channel, sizes, receivers))
                .second();
    }

    private boolean send(Channel channel, PsiSizes sizes, Buffer set) {
        PsiRun run = new PsiRun(sendersCoins.toolkit(), DOMAIN, sizes);
        try (Arena arena = run.toolkit().arena();
                OtSender ot = OtExtensions.kos().sender(channel, run.toolkit(), DOMAIN);
                SenderBatch ots = ot.extend(sizes.transfers())) {
            PsiSender sender = psi().sender(run, psi().prepareSender(run, ots, 0, channel, arena), set, arena);
            sender.commit(channel);
            sender.open(channel);
            return true;
        }
    }

    private Bits receive(Channel channel, PsiSizes sizes, Buffer set) {
        PsiRun run = new PsiRun(coins.toolkit(), DOMAIN, sizes);
        try (Arena arena = run.toolkit().arena();
                OtReceiver ot = OtExtensions.kos().receiver(channel, run.toolkit(), DOMAIN);
                ReceiverBatch ots = ot.extend(coins.bits(sizes.transfers()))) {
            PsiReceiver receiver = psi().receiver(run, psi().prepareReceiver(run, ots, 0, channel, arena), set, arena);
            receiver.commit(channel);
            return receiver.open(channel);
        }
    }
}
