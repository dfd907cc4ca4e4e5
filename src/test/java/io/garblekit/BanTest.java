package io.garblekit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.security.BannedException;
import io.garblekit.security.CheatingException;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Hosts;
import io.garblekit.testing.Sums;
import io.garblekit.testing.Wiretap;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A peer that is caught on one connection gains nothing from its others. Only Bob has a store. */
class BanTest {
    private Hosts hosts;

    @BeforeEach
    void start(@TempDir Path folder) {
        hosts = new Hosts(folder, List.of("alice", "bob"));
    }

    @AfterEach
    void stop() {
        hosts.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"shelat-shen", "yao"})
    void aBanEndsThePeersOtherConnectionsAtOnce(String protocol) {
        Job job = Sums.job(protocol);
        Both<Party, Party> caught = connect(job);
        Both<Party, Party> other = connect(job);
        caught.second().get().partnership().reportCheating(new CheatingException("a check failed"));

        assertThatThrownBy(() -> Sums.add(job, other.first().get(), 1))
                .isInstanceOf(PeerException.class)
                .hasMessageContaining("has banned");
        assertThatThrownBy(() -> Sums.add(job, other.second().get(), 1))
                .isInstanceOf(BannedException.class)
                .hasMessageContaining("a check failed");
    }

    @Test
    void anOutputIsWithheldIfTheBanComesDuringTheCall() {
        Job job = Sums.job("yao");
        AtomicInteger untilBan = new AtomicInteger(-1);
        Runnable countDown = () -> {
            if (untilBan.decrementAndGet() == 0) {
                // As the limit of hang-ups is reached, just before the connections are ended.
                hosts.storeOf("bob").accountOf("alice").hangUps().raiseTo(Integer.MAX_VALUE);
            }
        };
        hosts.taps.put("bob", () -> new Wiretap().listen(message -> countDown.run()));
        Both<Party, Party> parties = connect(job);
        untilBan.set(1);
        Both<Outputs, Outputs> run = Both.run(
                () -> Sums.add(job, parties.first().get(), 1),
                () -> Sums.add(job, parties.second().get(), 1));
        assertThat(run.second().failure()).isInstanceOf(BannedException.class);
    }

    private Both<Party, Party> connect(Job job) {
        return Both.run(
                () -> hosts.start("alice", (network, unused) -> job.join("alice", network)),
                () -> hosts.start("bob", (network, options) -> job.join("bob", network, options)));
    }
}
