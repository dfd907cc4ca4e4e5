package io.garblekit.commitment;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.testing.Coins;
import org.junit.jupiter.api.Test;

class CommitmentsTest {
    private static final Domain DOMAIN = Domain.of("test");
    private static final int SPLITS = 48;

    private final Coins coins = new Coins(1);
    private final Toolkit toolkit = coins.toolkit();
    private final Arena arena = toolkit.arena();
    private final SplitCommitments splits = new SplitCommitments(toolkit, SPLITS, 200);

    @Test
    void aCommitmentBindsValueSaltDomainAndPosition() {
        CommitmentScheme scheme = new HashCommitments(toolkit);
        Buffer values = coins.buffer(2 * 5);
        Buffer salts = coins.buffer(2 * scheme.saltBytes());
        Buffer commitments = arena.take(2, scheme.commitmentBytes());
        scheme.commit(DOMAIN, values, salts, commitments);

        assertThat(scheme.verify(DOMAIN, values, salts, commitments)).isTrue();
        assertThat(scheme.verify(DOMAIN, flipped(values, 9), salts, commitments))
                .isFalse();
        assertThat(scheme.verify(DOMAIN, values, flipped(salts, 31), commitments))
                .isFalse();
        assertThat(scheme.verify(DOMAIN.child("other"), values, salts, commitments))
                .isFalse();
        assertThat(scheme.verify(DOMAIN, values.part(1, 2), salts.part(1, 2), commitments.part(1, 2)))
                .isFalse();
    }

    @Test
    void anOpeningMustBeOfTheHalfThatTheChallengeNames() {
        SplitCommitments.Secret secret = draw();
        Buffer commitments = arena.take(splits.commitmentBytes());
        splits.commit(DOMAIN, secret, commitments);
        Bits challenge = coins.bits(SPLITS);
        assertThat(splits.verifyOpening(DOMAIN, commitments, challenge, splits.open(secret, challenge, arena)))
                .isTrue();
        for (int split = 0; split < SPLITS; split++) {
            Buffer opening = splits.open(secret, flipped(challenge, split), arena);
            assertThat(splits.verifyOpening(DOMAIN, commitments, challenge, opening))
                    .isFalse();
        }
    }

    @Test
    void aFalseDifferenceSurvivesOnlyTheOneChallengeThatItWasMadeFor() {
        SplitCommitments.Secret first = draw();
        SplitCommitments.Secret second = draw();
        Buffer honest = splits.claim(first, second, arena);
        Bits guess = coins.bits(SPLITS);
        Buffer lie = flipped(honest, 0);
        for (int split = 0; split < SPLITS; split++) {
            lie = guess.get(split) == 1 ? flipped(lie, 32 * (1 + split)) : lie;
        }
        assertThat(holds(lie, guess, first, second)).isTrue();
        for (int split = 0; split < SPLITS; split++) {
            assertThat(holds(honest, flipped(guess, split), first, second)).isTrue();
            assertThat(holds(lie, flipped(guess, split), first, second)).isFalse();
        }
    }

    private boolean holds(Buffer claim, Bits challenge, SplitCommitments.Secret first, SplitCommitments.Secret second) {
        return splits.verifyClaim(
                claim, challenge, splits.open(first, challenge, arena), splits.open(second, challenge, arena));
    }

    private SplitCommitments.Secret draw() {
        return splits.draw(toolkit.prg(DOMAIN, coins.buffer(16), arena), 0, arena);
    }

    private Buffer flipped(Buffer original, int offset) {
        Buffer copy = arena.copyOf(original);
        copy.putByte(offset, copy.getByte(offset) ^ 1);
        return copy;
    }

    private static Bits flipped(Bits original, int index) {
        return original.xor(Bits.of(original.length(), i -> i == index ? 1 : 0));
    }
}
