package io.garblekit.cointoss;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.primitive.Domain;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Match;
import io.garblekit.testing.Wiretap;
import org.junit.jupiter.api.Test;

class BlumCoinTossTest {
    @Test
    void bothGetTheSameCoinsAndEachSideChangesThem() {
        Both<byte[], byte[]> toss = toss(1, 2, new Wiretap());
        assertThat(toss.first().get())
                .hasSize(20)
                .isEqualTo(toss.second().get())
                .isNotEqualTo(toss(1, 3, new Wiretap()).first().get())
                .isNotEqualTo(toss(3, 2, new Wiretap()).second().get());
    }

    @Test
    void aLeaderThatChangesItsShareIsCaught() {
        toss(1, 2, new Wiretap().flip(step("coins/leaders-share").opening(), 0, -1))
                .second()
                .assertCaughtCheating("does not match");
    }

    private static Both<byte[], byte[]> toss(int leadersSeed, int followersSeed, Wiretap leader) {
        Domain domain = Domain.of("test");
        return Match.overChannel(
                channel -> new BlumCoinToss(new Coins(leadersSeed).toolkit()).lead(leader.on(channel), domain, 20),
                channel -> new BlumCoinToss(new Coins(followersSeed).toolkit()).follow(channel, domain, 20));
    }
}
