package io.garblekit.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.io.FileErrors;
import io.garblekit.io.PrivateFiles;
import io.garblekit.security.StoreException;
import io.garblekit.store.peers.PeerRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The file of one peer's record. It is rewritten in place, so a full disk cannot keep a ban from being written. */
record PeerFile(StoreFolder folder, String name) {
    private static final String SUFFIX = ".peer";

    static List<String> namesIn(StoreFolder folder) {
        return folder.filesEndingIn(SUFFIX).stream()
                .map(file -> String.valueOf(file.getFileName()))
                .map(file -> file.substring(0, file.length() - SUFFIX.length()))
                .toList();
    }

    /** Returns nothing if the file is missing or damaged. */
    Optional<PeerRecord> read() {
        try {
            return Files.notExists(path()) ? Optional.empty() : Optional.of(PeerRecord.read(slot().read()));
        } catch (DamageException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw StoreException.cannot("read", path(), e);
        }
    }

    void create(PeerRecord record) {
        FileErrors.OF_STORE.run(
                "create", path(), () -> PrivateFiles.replaceForFolderOwner(path(), slot().seal(record.toBytes())));
    }

    void overwrite(PeerRecord record) {
        FileErrors.OF_STORE.run("write", path(), () -> slot().write(record.toBytes()));
    }

    private Path path() {
        return folder.path().resolve(name + SUFFIX);
    }

    private SealedSlot slot() {
        return new SealedSlot(path(), 0, PeerRecord.BYTES, new Sealer(folder.key(), "peer", name.getBytes(UTF_8)));
    }
}
