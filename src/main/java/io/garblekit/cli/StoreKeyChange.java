package io.garblekit.cli;

import io.garblekit.program.StoreKeyFile;
import io.garblekit.program.Terminal;
import io.garblekit.security.InvalidInputException;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Chooses a store's next key for a refresh. A choice that cannot work is refused before the other server is involved. */
final class StoreKeyChange {
    private StoreKeyChange() {}

    /** Returns what destroys the store's records and replaces its key. */
    static Runnable plan(Store store, StoreFlags flags, @Nullable Path newKeyFile, Terminal terminal) {
        return newKeyFile == null
                ? inPlace(store, flags, terminal)
                : toAnotherFile(store, flags.keyFile().path(), new StoreKeyFile(newKeyFile), terminal);
    }

    private static Runnable inPlace(Store store, StoreFlags flags, Terminal terminal) {
        StoreKeyFile file = flags.keyFile();
        if (!isMadeByGarblekit(store, flags) || !Files.isWritable(file.path())) {
            throw new InvalidInputException("a refresh replaces the store's key, but " + file.path()
                    + " was not made by garblekit or cannot be written; name the next key with --new-store-key FILE");
        }
        return () -> {
            StoreKey next = StoreKey.unsaved();
            store.replaceKey(next, () -> next.overwrite(file.path()));
            terminal.err().println("Replaced the store's key in " + file.path() + ". Destroy any copy of the old one.");
        };
    }

    private static Runnable toAnotherFile(Store store, Path old, StoreKeyFile file, Terminal terminal) {
        StoreKey next = file.readOrGenerate();
        if (store.isUnder(next)) {
            throw new InvalidInputException(
                    file.path() + " holds the store's present key; --new-store-key needs another one");
        }
        return () -> {
            store.replaceKey(next, () -> {});
            terminal.err()
                    .println("From now on give --store-key " + file.path() + ". Destroy the old key in " + old + ".");
        };
    }

    private static boolean isMadeByGarblekit(Store store, StoreFlags flags) {
        StoreKeyFile file = flags.keyFile();
        return !file.isKeyStore()
                && switch (store.keyOrigin()) {
                    case GENERATED -> true;
                    case GIVEN -> false;
                    case UNKNOWN ->
                        StoreKeyFile.beside(flags.folder())
                                .path()
                                .equals(file.path().toAbsolutePath().normalize());
                };
    }
}
