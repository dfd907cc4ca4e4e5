package io.garblekit.store;

import io.garblekit.io.FileErrors;
import io.garblekit.io.PrivateFiles;
import io.garblekit.security.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** A store's files, and the keys that its header gives for them. */
final class StoreFolder {
    static final String BATCH = ".batch";
    static final String DAMAGED = ".damaged";

    /** What a new volume, or a crash while a store is created, can leave in a folder without a header. */
    private static final Set<String> HARMLESS = Set.of(
            StoreLock.LOCK,
            StoreLock.GUARD,
            StoreHeader.NAME + PrivateFiles.PARTIAL,
            LedgerFile.NAME,
            LedgerFile.NAME + PrivateFiles.PARTIAL,
            "lost+found");

    private final Path path;
    private volatile StoreHeader header;

    private StoreFolder(Path path, StoreHeader header) {
        this.path = path;
        this.header = header;
    }

    static boolean exists(Path path) {
        return Files.isRegularFile(path.resolve(StoreHeader.NAME));
    }

    /** Refuses a folder that holds anything else. */
    static void prepare(Path path) throws IOException {
        if (Files.isDirectory(path)
                && !namesIn(path).stream().allMatch(name -> HARMLESS.contains(name) || name.endsWith(Witness.SUFFIX))) {
            throw new StoreException(path + " holds other files and no store's header; name a new or empty folder");
        }
        PrivateFiles.createFolder(path);
    }

    /** The caller has the lock. The header comes last, since a store without its ledger is taken for a copy. */
    static void create(Path path, StoreKey master) throws IOException {
        StoreFolder folder = new StoreFolder(path, StoreHeader.forNewStore(master));
        folder.ledger().write(Ledger.EMPTY);
        folder.header.writeTo(path);
    }

    static StoreFolder open(Path path, StoreKey master) throws IOException {
        return new StoreFolder(path, StoreHeader.read(path, master));
    }

    Path path() {
        return path;
    }

    String id() {
        return header.id();
    }

    StoreKey key() {
        return header.key();
    }

    KeyOrigin keyOrigin() {
        return header.origin();
    }

    boolean isUnder(StoreKey master) {
        return header.master().isSameAs(master);
    }

    boolean hasCurrentFormat() {
        return header.format() == StoreHeader.FORMAT;
    }

    LedgerFile ledger() {
        return new LedgerFile(path, header.ledgerKey());
    }

    LedgerFile anchorIn(Path anchors) {
        return new LedgerFile(anchors.resolve(id()), header.ledgerKey());
    }

    /** Raises the format, and drops the other key of a replacement that was interrupted. */
    void updateHeader() throws IOException {
        if (!header.isCurrent()) {
            replaceHeader(header.inCurrentFormat());
        }
    }

    /** Batches cannot be read afterwards, and the peers' files must be made again from the ledger. */
    void replaceId() throws IOException {
        replaceHeader(header.withNewId());
    }

    /** Replaces the key. Both keys open the store while {@code saveKey} runs, so a crash never locks its owner out. */
    void replaceKey(StoreKey replacement, Runnable saveKey) throws IOException {
        StoreHeader next = header.withMaster(replacement);
        header.writeTo(path, next);
        saveKey.run();
        replaceHeader(next);
    }

    Path batchPath(long sequence) {
        return path.resolve(String.format(Locale.ROOT, "%08d%s", sequence, BATCH));
    }

    List<Path> filesEndingIn(String suffix) {
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw StoreException.cannot("list", path, e);
        }
    }

    void removeFilesEndingIn(String suffix) {
        filesEndingIn(suffix).forEach(StoreFolder::remove);
    }

    static void remove(Path file) {
        FileErrors.OF_STORE.run("remove", file, () -> Files.deleteIfExists(file));
    }

    static void setAside(Path file) throws IOException {
        Files.move(file, file.resolveSibling(file.getFileName() + DAMAGED), StandardCopyOption.REPLACE_EXISTING);
    }

    private void replaceHeader(StoreHeader next) throws IOException {
        next.writeTo(path);
        header = next;
    }

    private static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> String.valueOf(file.getFileName())).toList();
        }
    }
}
