package io.garblekit.cli;

import io.garblekit.program.StoreKeyFile;
import io.garblekit.program.Terminal;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StoreException;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import io.garblekit.store.StoreMaintenance;
import io.garblekit.store.StoreOptions;
import io.garblekit.store.StoreStatus;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name a store and its key. */
final class StoreFlags {
    @Option(names = "--store", paramLabel = "DIR", description = "The folder that keeps this party's preprocessing.")
    private @Nullable Path folder;

    @Option(
            names = "--store-key",
            paramLabel = "FILE",
            description = "Its key (DIR.store-key): 64 hex digits, or a .p12 with the secret key " + StoreKeyFile.ALIAS
                    + " under $" + StoreKeyFile.PASSWORD + ".")
    private @Nullable Path keyFile;

    @Option(
            names = "--hang-up-limit",
            paramLabel = "N",
            description = "So many hang-ups after a challenge ban a peer (a million).")
    private @Nullable Integer hangUpLimit;

    @Option(
            names = "--store-memory",
            paramLabel = "MB",
            description = "How much of a new batch may wait in memory (a third of what is free).")
    private @Nullable Integer megabytes;

    StoreFlags orAt(@Nullable Path usual) {
        folder = folder == null ? usual : folder;
        return this;
    }

    boolean isGiven() {
        return folder != null;
    }

    Path folder() {
        if (folder == null) {
            throw new InvalidInputException("this command needs --store DIR");
        }
        return folder;
    }

    Store open() {
        return Store.open(folder(), existingKey(), options());
    }

    StoreMaintenance maintenance() {
        return new StoreMaintenance(folder(), existingKey(), options());
    }

    StoreStatus inspect() {
        return Store.inspect(folder(), existingKey());
    }

    Store openOrCreate(Terminal terminal) {
        return Store.exists(folder()) ? open() : keyFile().createStore(folder(), options(), terminal);
    }

    /** A key without its store may mean a disk that is not mounted, and a new store would forget all bans and budgets. */
    Store openOrCreateWithItsKey(Terminal terminal) {
        if (!Store.exists(folder()) && keyFile().exists()) {
            throw new StoreException("there is no store in " + folder()
                    + ", though its key is there; check the path, or start afresh with `garblekit store create`");
        }
        return openOrCreate(terminal);
    }

    private StoreOptions options() {
        StoreOptions options = StoreOptions.defaults();
        options = hangUpLimit == null ? options : options.withHangUpLimit(hangUpLimit);
        return megabytes == null ? options : options.withMemory(megabytes * 1_000_000L);
    }

    StoreKeyFile keyFile() {
        return keyFile != null ? new StoreKeyFile(keyFile) : StoreKeyFile.beside(folder());
    }

    private StoreKey existingKey() {
        Store.requireExists(folder());
        if (!keyFile().exists()) {
            throw new StoreException("the store's key is not at " + keyFile().path() + "; name it with --store-key");
        }
        return keyFile().read();
    }
}
