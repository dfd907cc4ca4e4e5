package io.garblekit.cli;

import static java.util.Objects.requireNonNull;

import io.garblekit.security.InvalidInputException;
import io.garblekit.store.StoreKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Objects;

/** The file that holds a store's key: hex digits, or a PKCS #12 key store. */
record StoreKeyFile(Path path) {
    static final String PASSWORD = "GARBLEKIT_STORE_PASSWORD";
    static final String ALIAS = "garblekit-store";

    /** Where the key of this store is by default. */
    static StoreKeyFile beside(Path store) {
        Path whole = store.toAbsolutePath().normalize();
        return new StoreKeyFile(whole.resolveSibling(whole.getFileName() + ".store-key"));
    }

    boolean exists() {
        return !Files.notExists(path);
    }

    boolean isKeyStore() {
        return path.toString().matches("(?i).*\\.(p12|pfx)");
    }

    StoreKey readOrGenerate() {
        if (exists() || isKeyStore()) {
            return read();
        }
        try {
            Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent()));
        } catch (IOException e) {
            throw InvalidInputException.cannot("create", path, e);
        }
        return StoreKey.generate(path);
    }

    StoreKey read() {
        if (!isKeyStore()) {
            return StoreKey.read(path);
        }
        char[] password =
                Objects.requireNonNullElse(System.getenv(PASSWORD), "").toCharArray();
        try {
            return StoreKey.from(KeyStore.getInstance(path.toFile(), password), ALIAS, password);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new InvalidInputException(
                    "cannot open the key store " + path + " with the password in " + PASSWORD, e);
        }
    }
}
