package io.garblekit.channel.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.annotation.Internal;
import io.garblekit.circuit.TextFiles;
import io.garblekit.security.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/** Keys and certificates on disk. */
public final class PemFiles {
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern PEM_CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

    private PemFiles() {}

    /** The first certificate of a PEM or DER file. */
    public static X509Certificate readCertificate(Path file) {
        return readCertificates(file).get(0);
    }

    /** All of them, such as a chain or a company's authorities; at least one. */
    public static List<X509Certificate> readCertificates(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_BYTES);
            String text = TextFiles.read(new ByteArrayInputStream(content), MAX_BYTES);
            // A PEM file may hold other things too, such as the key.
            List<byte[]> encoded = PEM_CERTIFICATE
                    .matcher(text)
                    .results()
                    .map(block -> block.group().getBytes(UTF_8))
                    .toList();
            List<X509Certificate> certificates = new ArrayList<>();
            for (byte[] bytes : encoded.isEmpty() ? List.of(content) : encoded) {
                certificates.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(bytes)));
            }
            return List.copyOf(certificates);
        } catch (IOException e) {
            throw InvalidInputException.cannot("read the certificate", file, e);
        } catch (CertificateException e) {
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

    static PrivateKey readKey(Path file) {
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = TextFiles.read(in, MAX_BYTES);
        } catch (IOException e) {
            throw InvalidInputException.cannot("read the private key", file, e);
        }
        String notAKey = file + " does not hold an unencrypted private key in PEM form";
        try (PEMParser parser = new PEMParser(new StringReader(text))) {
            // OpenSSL may put the curve's parameters first.
            for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
                if ((item instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : item) instanceof PrivateKeyInfo key) {
                    return new JcaPEMKeyConverter()
                            .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                            .getPrivateKey(key);
                }
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException mayQuoteTheKey) {
            throw new InvalidInputException(notAKey);
        }
        throw new InvalidInputException(notAKey);
    }

    static void writeKey(Path file, PrivateKey key) {
        List<PemObject> pem = List.of(new PemObject("PRIVATE KEY", key.getEncoded()));
        if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            write(file, pem, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } else {
            write(file, pem);
        }
    }

    static void writeCertificates(Path file, List<X509Certificate> chain) {
        try {
            List<PemObject> pem = new ArrayList<>();
            for (X509Certificate certificate : chain) {
                pem.add(new PemObject("CERTIFICATE", certificate.getEncoded()));
            }
            write(file, pem);
        } catch (CertificateEncodingException e) {
            throw new InvalidInputException("the certificate cannot be encoded", e);
        }
    }

    private static void write(Path file, List<PemObject> pem, FileAttribute<?>... attributes) {
        Set<StandardOpenOption> options = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        try (SeekableByteChannel out = Files.newByteChannel(file, options, attributes);
                PemWriter writer = new PemWriter(Channels.newWriter(out, US_ASCII))) {
            for (PemObject item : pem) {
                writer.writeObject(item);
            }
        } catch (IOException e) {
            throw InvalidInputException.cannot("write", file, e);
        }
    }
}
