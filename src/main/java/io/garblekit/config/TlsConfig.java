package io.garblekit.config;

import io.garblekit.channel.tls.Credentials;
import io.garblekit.channel.tls.PeerIdentity;
import io.garblekit.channel.tls.PemFiles;
import io.garblekit.channel.tls.Reloading;
import io.garblekit.io.TextFiles;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a job's settings into a party's credentials and its peers' identities, which follow their files from then on. */
final class TlsConfig {
    private static final int MAX_PASSWORD_BYTES = 4096;

    private final Settings settings;

    TlsConfig(Settings settings) {
        this.settings = settings;
        for (String party : settings.parties()) {
            InvalidInputException.unless(
                    settings.ofParty(party, "authority").isPresent()
                            == settings.ofParty(party, "certified-name").isPresent(),
                    "parties." + party
                            + " needs both authority and certified-name, or neither: an authority certifies many others too");
        }
    }

    /** Without a key file, the key lies beside the certificate and ends in {@code .key}. */
    Supplier<Credentials> credentialsOf(String self, @Nullable Path keyFile) {
        if (keyFile != null && Credentials.isPkcs12(keyFile)) {
            return credentialsIn(keyFile, keyFile, self);
        }
        Path certificate = settings.requiredOfParty(self, "certificate").asPath();
        Path beside = certificate.resolveSibling(
                String.valueOf(certificate.getFileName()).replaceFirst("(\\.[^.]*)?$", ".key"));
        return credentialsIn(keyFile != null ? keyFile : beside, certificate, self);
    }

    Supplier<Credentials> credentialsIn(Path key, Path certificate, String self) {
        Optional<Path> passwordFile =
                settings.ofParty(self, "key-password-file").map(Setting::asPath);
        List<Path> files = Stream.concat(Stream.of(key, certificate), passwordFile.stream())
                .distinct()
                .toList();
        return Reloading.of(() -> Credentials.read(key, certificate, passwordIn(passwordFile)), files);
    }

    Supplier<PeerIdentity> identityOf(String peer) {
        Path file = trustedFileOf(peer);
        Optional<Setting> name = settings.ofParty(peer, "certified-name");
        return Reloading.of(
                () -> {
                    List<X509Certificate> certificates = PemFiles.readCertificates(file);
                    return name.map(certified -> certified.as(text -> PeerIdentity.named(text, certificates)))
                            .orElseGet(() -> PeerIdentity.pinned(certificates));
                },
                List.of(file));
    }

    /** Returns a value that is equal for two jobs if they know the party in the same way. */
    List<Object> trustIn(String party) {
        return List.of(
                Set.copyOf(PemFiles.readCertificates(trustedFileOf(party))),
                settings.ofParty(party, "certified-name").map(Setting::value));
    }

    private Path trustedFileOf(String party) {
        return settings.ofParty(party, "authority")
                .orElseGet(() -> settings.requiredOfParty(party, "certificate"))
                .asPath();
    }

    /** An editor or `echo` ends the file with a line break, which is not part of the password. */
    private static char[] passwordIn(Optional<Path> file) {
        return file.map(path -> TextFiles.read(path, "the key's password", MAX_PASSWORD_BYTES)
                        .lines()
                        .findFirst()
                        .orElse(""))
                .or(() -> Optional.ofNullable(System.getenv(Credentials.PASSWORD_VARIABLE)))
                .orElse("")
                .toCharArray();
    }
}
