package io.garblekit.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.security.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The file of one peer's standing. It is rewritten in place, so a full disk cannot keep a ban from being written. */
record PeerFile(StoreFolder folder, String name) {
    private static final String SUFFIX = ".peer";

    static List<String> namesIn(StoreFolder folder) {
        return folder.filesEndingIn(SUFFIX).stream()
                .map(file -> String.valueOf(file.getFileName()))
                .map(file -> file.substring(0, file.length() - SUFFIX.length()))
                .toList();
    }

    /** Empty if the file is missing or damaged. */
    Optional<Conduct> read() {
        try {
            return Files.notExists(path()) ? Optional.empty() : Optional.of(Conduct.read(slot().read()));
        } catch (DamageException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw StoreException.cannot("read", path(), e);
        }
    }

    void create(Conduct conduct) {
        try {
            PrivateFiles.replaceForFolderOwner(path(), slot().seal(conduct.toBytes()));
        } catch (IOException e) {
            throw StoreException.cannot("create", path(), e);
        }
    }

    void overwrite(Conduct conduct) {
        try {
            slot().write(conduct.toBytes());
        } catch (IOException e) {
            throw StoreException.cannot("write", path(), e);
        }
    }

    private Path path() {
        return folder.path().resolve(name + SUFFIX);
    }

    private Slot slot() {
        return new Slot(path(), 0, Conduct.BYTES, new Sealer(folder.key(), "peer", name.getBytes(UTF_8)));
    }
}
