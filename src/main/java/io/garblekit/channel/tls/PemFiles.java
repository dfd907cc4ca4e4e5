package io.garblekit.channel.tls;

import io.garblekit.annotation.Internal;
import io.garblekit.io.FileErrors;
import io.garblekit.io.PrivateFiles;
import io.garblekit.io.TextFiles;
import io.garblekit.security.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** Keys and certificates on disk. */
public final class PemFiles {
    static final int MAX_BYTES = 1 << 20;
    private static final String CERTIFICATE = "CERTIFICATE";

    private PemFiles() {}

    /** Returns the first certificate of a PEM or DER file. */
    public static X509Certificate readCertificate(Path file) {
        return readCertificates(file).get(0);
    }

    /** Returns all certificates of a PEM file, such as a chain or a company's authorities, or the one of a DER file. */
    public static List<X509Certificate> readCertificates(Path file) {
        try (PemReader pem = new PemReader(new StringReader(textOf(file, "the certificate")))) {
            List<X509Certificate> certificates = new ArrayList<>();
            // A PEM file may hold other things too, such as the key.
            for (PemObject item; (item = pem.readPemObject()) != null; ) {
                if (item.getType().equals(CERTIFICATE)) {
                    certificates.add(decode(item.getContent()));
                }
            }
            return certificates.isEmpty() ? List.of(decode(Files.readAllBytes(file))) : List.copyOf(certificates);
        } catch (CertificateException | IOException | IllegalStateException e) {
            throw new InvalidInputException(file + " is not an X.509 certificate", e);
        }
    }

    /** Refuses at once if any of the files exists, so that nothing is half written. */
    @Internal
    public static void requireAbsent(List<Path> files) {
        for (Path file : files) {
            if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                throw new InvalidInputException(file + " exists already; remove it or choose another folder");
            }
        }
    }

    static void writeKey(Path file, PrivateKey key) {
        PrivateFiles.create(file, toPem(List.of(new PemObject("PRIVATE KEY", key.getEncoded()))));
    }

    static void writeCertificates(Path file, List<X509Certificate> chain) {
        FileErrors.OF_INPUT.run(
                "write", file, () -> Files.writeString(file, toPem(chain), StandardOpenOption.CREATE_NEW));
    }

    private static String toPem(List<?> items) {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            for (Object item : items) {
                writer.writeObject(item);
            }
        } catch (IOException e) {
            throw new InvalidInputException("the certificate cannot be encoded", e);
        }
        return text.toString();
    }

    /** A file that was pasted from a configuration may be indented. */
    static String textOf(Path file, String what) {
        return TextFiles.read(file, what, MAX_BYTES).replaceAll("(?m)^\\h+", "");
    }

    private static X509Certificate decode(byte[] der) throws CertificateException {
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
    }
}
