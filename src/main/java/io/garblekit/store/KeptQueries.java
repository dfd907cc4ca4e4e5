package io.garblekit.store;

import io.garblekit.io.FileErrors;
import io.garblekit.security.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The compiled queries of a store's batches, each sealed in a file of its own. */
record KeptQueries(StoreFolder folder) {
    private static final Logger LOG = LoggerFactory.getLogger(KeptQueries.class);
    private static final String SUFFIX = ".query";

    void keep(String name, byte[] query) {
        FileErrors.OF_STORE.run("write", fileOf(name).path(), () -> fileOf(name).write(query));
    }

    /** A damaged file counts as none, since compiling the query again is right unless the planner has changed. */
    Optional<byte[]> find(String name) {
        SealedFile file = fileOf(name);
        try {
            return Files.exists(file.path()) ? Optional.of(file.read()) : Optional.empty();
        } catch (DamageException e) {
            LOG.warn("{} is damaged, so the query is compiled again", file.path());
            return Optional.empty();
        } catch (IOException e) {
            throw StoreException.cannot("read", file.path(), e);
        }
    }

    void clear() {
        folder.removeFilesEndingIn(SUFFIX);
    }

    private SealedFile fileOf(String name) {
        return new SealedFile(folder.path().resolve(name + SUFFIX), folder.key(), "query " + name);
    }
}
