package io.garblekit.service.credentials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Wiretap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefreshTest {
    private Deployment service;

    @BeforeEach
    void makeFiles(@TempDir Path folder) {
        service = new Deployment(folder);
    }

    @AfterEach
    void stop() {
        service.close();
    }

    @Test
    void afterACrashAtAnyMessageOfEitherSideTheNextRefreshKeepsTheKey() {
        Wiretap counting = new Wiretap();
        service.hosts.taps.put("alice", () -> counting);
        service.refresh().first().get();
        Set<Boolean> pendingSeen = new HashSet<>();
        for (String victim : Deployment.KEY_SERVERS) {
            for (int message = 1; message <= counting.transcript().size(); message++) {
                // Twice, since the repair can crash too.
                crashAt(victim, message);
                crashAt(victim.equals("alice") ? "bob" : "alice", message);
                pendingSeen.add(Share.FileContents.read(service.shareOf(victim))
                        .pending()
                        .isPresent());
                service.hosts.taps.clear();
                Both<Share, Share> fresh = service.refresh();
                assertThat(fresh.first().get().epoch())
                        .isEqualTo(fresh.second().get().epoch());
                service.assertKeyIsKept();
            }
        }
        assertThat(pendingSeen).contains(true);
    }

    @Test
    void aServerDoesNotStartInTheMiddleOfOneAndKeepsItsOldShareIfThePeerLies() {
        byte[] old = Share.read(service.shareOf("alice")).exportSecret();
        service.hosts.taps.put("bob", () -> new Wiretap().flip(Refresh.STORED, 0, 0));
        service.refresh().first().assertCaughtCheating("a share of another epoch");
        assertThat(Share.FileContents.read(service.shareOf("alice")).current().exportSecret())
                .isEqualTo(old);
        assertThatThrownBy(() -> service.start("alice")).hasMessageContaining("was interrupted");
    }

    @Test
    void sharesOfDifferentEpochsAreRefusedUnchanged() throws IOException {
        String backup = Files.readString(service.shareOf("bob"));
        service.refresh().first().get();
        Files.writeString(service.shareOf("bob"), backup);
        String alices = Files.readString(service.shareOf("alice"));
        assertThat(service.refresh().second().failure()).hasMessageContaining("restore backups of one epoch");
        service.hosts.taps.put("bob", () -> new Wiretap().rewrite(Refresh.EPOCHS, "0", "\n"));
        assertThat(service.refresh().first().failure()).hasMessageContaining("impossible epoch");
        assertThat(service.shareOf("alice")).hasContent(alices);
        assertThat(service.shareOf("bob")).hasContent(backup);
    }

    @Test
    void aShareIsPrivateNeverOverwrittenAndCanBeTypedBackButNotMistyped() throws IOException {
        Path file = service.shareOf("alice");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThatThrownBy(() -> Share.generate(file)).isInstanceOf(InvalidInputException.class);
        String text = Files.readString(file);
        String digits = HexFormat.of().formatHex(Share.read(file).exportSecret());
        assertThat(Share.read(file).toString()).doesNotContain(digits);
        Files.writeString(file, "\uFEFF" + text.toUpperCase(Locale.ROOT).replace("\n", "  \r\n\r\n"));
        service.assertKeyIsKept();
        Files.writeString(file, text.replace(digits, digits.substring(1) + digits.charAt(0)));
        assertThatThrownBy(() -> Share.read(file))
                .hasMessageContaining("is damaged")
                .hasMessageNotContaining(digits.substring(1));
    }

    private void crashAt(String victim, int message) {
        AtomicInteger seen = new AtomicInteger();
        Wiretap crashing = new Wiretap().listen(any -> {
            if (seen.incrementAndGet() == message) {
                throw new PeerException("crashed");
            }
        });
        // A connection that ends before the survivor has it would leave that one waiting for the timeout.
        Phaser connected = new Phaser(2);
        Deployment.KEY_SERVERS.forEach(party -> service.hosts.taps.put(party, () -> {
            connected.arriveAndAwaitAdvance();
            return party.equals(victim) ? crashing : new Wiretap();
        }));
        Both<Share, Share> run = service.refresh();
        assertThat((victim.equals("alice") ? run.first() : run.second()).failure())
                .hasMessage("crashed");
    }
}
