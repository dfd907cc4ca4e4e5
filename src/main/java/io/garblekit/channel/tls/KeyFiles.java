package io.garblekit.channel.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.garblekit.io.FileErrors;
import io.garblekit.security.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.UnrecoverableKeyException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;

/** Private keys on disk. An error has no cause, since a parser's message could quote the key. */
final class KeyFiles {
    private KeyFiles() {}

    static PrivateKey readPem(Path file, char[] password) {
        String notAKey =
                file + " does not hold a private key in PEM form; a PKCS #12 file's name must end in .p12 or .pfx";
        try (PEMParser parser = new PEMParser(new StringReader(PemFiles.textOf(file, "the private key")))) {
            // OpenSSL may put the curve's parameters first.
            for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
                Object plain = decrypt(item, file, password);
                if ((plain instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : plain)
                        instanceof PrivateKeyInfo key) {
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

    static Credentials readPkcs12(Path file, char[] password) {
        byte[] bytes = FileErrors.OF_INPUT.get("read the private key", file, () -> {
            try (InputStream in = Files.newInputStream(file)) {
                return in.readNBytes(PemFiles.MAX_BYTES);
            }
        });
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(new ByteArrayInputStream(bytes), password);
            List<String> keys = new ArrayList<>();
            for (String alias : Collections.list(store.aliases())) {
                if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
                    keys.add(alias);
                }
            }
            InvalidInputException.unless(
                    keys.size() == 1, file + " must hold one private key with its certificate, and has " + keys.size());
            return Credentials.from(store, keys.get(0), password);
        } catch (IOException | GeneralSecurityException e) {
            throw e.getCause() instanceof UnrecoverableKeyException
                    ? locked(file, password)
                    : new InvalidInputException(file + " is not a PKCS #12 file");
        }
    }

    /** Returns an item that is not encrypted as it is. */
    private static Object decrypt(Object item, Path file, char[] password) {
        try {
            if (item instanceof PEMEncryptedKeyPair traditional) {
                return traditional.decryptKeyPair(new BcPEMDecryptorProvider(password));
            } else if (item instanceof PKCS8EncryptedPrivateKeyInfo pkcs8) {
                return pkcs8.decryptPrivateKeyInfo(new JcePKCSPBEInputDecryptorProviderBuilder()
                        .setProvider(new BouncyCastleProvider())
                        .build(password));
            }
            return item;
        } catch (IOException | PKCSException | IllegalArgumentException e) {
            throw locked(file, password);
        }
    }

    private static InvalidInputException locked(Path file, char[] password) {
        if (password.length == 0) {
            return new InvalidInputException(
                    "the key in " + file + " is encrypted, and no password was given; a job reads it from "
                            + Credentials.PASSWORD_VARIABLE + " or from its key-password-file");
        }
        String hint = "";
        if (Character.isWhitespace(password[0]) || Character.isWhitespace(password[password.length - 1])) {
            hint = "; a space at its start or end counts as part of it";
        } else if (Credentials.isPkcs12(file) && !US_ASCII.newEncoder().canEncode(CharBuffer.wrap(password))) {
            hint = "; Java takes only ASCII passwords for PKCS #12";
        }
        return new InvalidInputException("the password does not open the key in " + file + hint);
    }
}
