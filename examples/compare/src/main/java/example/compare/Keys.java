package example.compare;

import io.garblekit.channel.tls.Credentials;
import io.garblekit.channel.tls.PemFiles;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;

/** Makes both parties' keys. In a deployment each makes its own, and hands over only the certificate. */
public final class Keys {
    private Keys() {}

    public static void main(String[] arguments) {
        String folder = arguments[0];
        for (String party : List.of("bank", "shop")) {
            Credentials.generate(party, Duration.ofDays(30))
                    .write(Path.of(folder, party + ".key"), Path.of(folder, party + ".crt"));
        }
    }

    static Credentials own(String folder, String party) {
        return Credentials.read(Path.of(folder, party + ".key"), Path.of(folder, party + ".crt"));
    }

    static X509Certificate certificate(String folder, String party) {
        return PemFiles.readCertificate(Path.of(folder, party + ".crt"));
    }
}
