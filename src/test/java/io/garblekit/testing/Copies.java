package io.garblekit.testing;

import io.garblekit.store.Store;
import io.garblekit.store.StoreMaintenance;
import io.garblekit.store.StoreOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies of a store that are adopted as if on another machine. Of an open store, that is what a crash would leave. */
public final class Copies {
    private Copies() {}

    public static Store open(Path folder, Path copy) {
        return Store.open(copy, Stores.KEY, adopt(folder, copy, StoreOptions.defaults()));
    }

    /** Returns the options that name the copy's own anchor. */
    public static StoreOptions adopt(Path folder, Path copy, StoreOptions options) {
        try {
            Fixtures.copyFolder(folder, copy);
            Path anchors = Files.createDirectories(copy.resolveSibling(copy.getFileName() + " anchors"));
            for (Path earlier : Fixtures.filesIn(anchors, "")) {
                Files.deleteIfExists(earlier.resolve("ledger"));
            }
            StoreOptions elsewhere = options.withAnchors(anchors);
            new StoreMaintenance(copy, Stores.KEY, elsewhere).adopt();
            return elsewhere;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
