package io.garblekit.program;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.tls.Credentials;
import io.garblekit.io.FileErrors;
import io.garblekit.security.InvalidInputException;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import io.garblekit.store.StoreOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Objects;

/** The file that holds a store's key: hex digits, or a PKCS #12 key store. */
public record StoreKeyFile(Path path) {
    public static final String PASSWORD = "GARBLEKIT_STORE_PASSWORD";
    public static final String ALIAS = "garblekit-store";

    /** Returns where the key of this store is by default. */
    public static StoreKeyFile beside(Path store) {
        Path whole = store.toAbsolutePath().normalize();
        return new StoreKeyFile(whole.resolveSibling(whole.getFileName() + ".store-key"));
    }

    public boolean exists() {
        return !Files.notExists(path);
    }

    public boolean isKeyStore() {
        return Credentials.isPkcs12(path);
    }

    public StoreKey readOrGenerate() {
        if (exists() || isKeyStore()) {
            return read();
        }
        FileErrors.OF_INPUT.run(
                "create",
                path,
                () -> Files.createDirectories(
                        requireNonNull(path.toAbsolutePath().getParent())));
        return StoreKey.generate(path);
    }

    public StoreKey read() {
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

    /** Makes a new store under this key, which is generated unless its file exists. */
    public Store createStore(Path folder, StoreOptions options, Terminal terminal) {
        Store.prepareFolder(folder);
        Store store = Store.openOrCreate(folder, readOrGenerate(), options);
        terminal.err().println("Created the store " + folder + " under the key " + path);
        return store;
    }
}
