package io.garblekit.cli;

import static io.garblekit.testing.Fixtures.BLOCK;
import static io.garblekit.testing.Fixtures.CIPHERTEXT;
import static io.garblekit.testing.Fixtures.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.garblekit.Job;
import io.garblekit.Protocols;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.ot.OtExtensions;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Sums;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtProviderTest {
    private static final String AES = "local --input key=" + KEY + " --input block=" + BLOCK;

    static Stream<Arguments> jobs() {
        Stream<Arguments> all = Stream.of("yao", "lindell-riva", "shelat-shen", "dualex")
                .flatMap(protocol -> Stream.of("softspoken", "libote-softspoken", "libote-silent")
                        .map(ot -> Arguments.of(protocol, ot)));
        return Stream.concat(all, Stream.of(Arguments.of("lego", "softspoken")));
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void aesIsRightOnEachProvider(String protocol, String ot) {
        Fixtures.maliciousOt(ot);
        Settings settings = Settings.forParties(List.of())
                .withDefault("circuit", "aes128")
                .withDefault("protocol", protocol)
                .withDefault("ot", ot);
        assertThat(JobConfig.job(settings).protocol().parameters()).containsEntry("ot", ot);
        assertThat(Ran.inProcess(AES + " --executions 3 --protocol " + protocol + " --set ot=" + ot)
                        .output())
                .isEqualTo("bob: ciphertext = " + CIPHERTEXT);
    }

    @Test
    void theHandshakeComparesTheProviders() {
        Job builtin = Sums.job("lindell-riva");
        Job other = Sums.job(Protocols.lindellRiva().withOt(Fixtures.maliciousOt("libote-softspoken")));
        try (Network network = new InMemoryNetwork()) {
            assertThat(Both.run(() -> builtin.join("alice", network), () -> other.join("bob", network))
                            .first()
                            .failure())
                    .hasMessageContaining("differ in ot: alice has kos, and bob has libote-softspoken");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lindell-riva", "shelat-shen", "dualex"})
    void moreSecurityThanLibOtesCheckGivesIsRefused(String protocol) {
        Fixtures.maliciousOt("libote-silent");
        Ran.inProcess(AES + " --set security=41 --set ot=libote-silent --protocol " + protocol)
                .assertFailed(2, "statistical security of 40, not 41");
    }

    @Test
    void legoAndAnUnknownProviderAreRefusedEverywhere() {
        Ran.inProcess(AES + " --protocol lego --set ot=libote-softspoken").assertFailed(2, "can leak bits of its Δ");
        Ran.inProcess(AES + " --protocol authenticated --set ot=libote-silent").assertFailed(2, "its own SoftSpoken");
        assertThat(Ran.inProcess(AES + " --protocol authenticated --set ot=softspoken")
                        .output())
                .contains(CIPHERTEXT);
        Ran.inProcess(AES + " --set ot=libote").assertFailed(2, "not one of builtin, libote-silent, libote-softspoken");
        assertThat(Ran.inProcess(AES + " --protocol yao --set ot=builtin").output())
                .contains(CIPHERTEXT);
    }

    @Test
    void whereItIsNotBuiltTheErrorAndDoctorSaySo() {
        assumeTrue(OtExtensions.libOteObstacle().isPresent(), "needs a build without libOTe");
        Ran.inProcess(AES + " --set ot=libote-silent").assertFailed(2, "mvn -Plibote");
        assertThat(Ran.inProcess("doctor --json").at("libote")).startsWith("no: ");
    }

    @Test
    void whereItIsBuiltDoctorSaysSo() {
        Fixtures.maliciousOt("libote-silent");
        assertThat(Ran.inProcess("doctor --json").at("libote")).isEqualTo("yes");
    }
}
