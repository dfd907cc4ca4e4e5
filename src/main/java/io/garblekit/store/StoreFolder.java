package io.garblekit.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.garblekit.security.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A store's files, the key that is theirs alone, and the lock. */
final class StoreFolder {
    /** Raise it, and read the older ones, with any change to a file or to a protocol's records. */
    static final int FORMAT = 1;

    static final String BATCH = ".batch";
    static final String PEER = ".peer";

    private static final String HEADER = "store";
    private static final int ID_BYTES = 16;
    private static final Pattern HEADER_TEXT =
            Pattern.compile("garblekit store, format (\\d{1,9})\n(?:id ([0-9a-f]{32})\ncheck ([0-9a-f]{64})\n)?");

    private final Path path;
    private final String id;
    private final StoreKey key;

    private StoreFolder(Path path, String id, StoreKey master) {
        this.path = path;
        this.id = id;
        this.key = master.child("store of format " + FORMAT, HexFormat.of().parseHex(id));
    }

    static boolean exists(Path path) {
        return Files.isRegularFile(path.resolve(HEADER));
    }

    /** Refuses a folder that holds anything else. */
    static void prepare(Path path) throws IOException {
        Set<String> harmless = Set.of(StoreLock.LOCK, StoreLock.GUARD, HEADER + PrivateFiles.PARTIAL, "lost+found");
        if (Files.isDirectory(path) && !harmless.containsAll(namesIn(path))) {
            throw new StoreException(path + " holds other files and no store's header; name a new or empty folder");
        }
        PrivateFiles.createFolder(path);
    }

    /** The caller has the lock. */
    static void create(Path path, StoreKey master) throws IOException {
        StoreFolder folder = new StoreFolder(path, HexFormat.of().formatHex(StoreKey.randomBytes(ID_BYTES)), master);
        String text = "garblekit store, format " + FORMAT + "\nid " + folder.id + "\ncheck " + folder.check() + "\n";
        PrivateFiles.replace(path.resolve(HEADER), out -> out.write(text.getBytes(US_ASCII)));
    }

    static StoreFolder open(Path path, StoreKey master) throws IOException {
        Path file = path.resolve(HEADER);
        Matcher header;
        try (InputStream in = Files.newInputStream(file)) {
            header = HEADER_TEXT.matcher(new String(in.readNBytes(1024), ISO_8859_1));
        }
        boolean known = header.lookingAt();
        if (known && Integer.parseInt(header.group(1)) != FORMAT) {
            throw new StoreException(path + " is a store of format " + header.group(1)
                    + ", and this garblekit reads format " + FORMAT + "; use a newer one");
        }
        if (!known || header.group(2) == null) {
            throw new StoreException(file + " is damaged, so nothing in the store can be read; start a new store");
        }
        StoreFolder folder = new StoreFolder(path, header.group(2), master);
        if (!MessageDigest.isEqual(
                folder.check().getBytes(US_ASCII), header.group(3).getBytes(US_ASCII))) {
            throw new StoreException("this is not the key of the store " + path + ", or " + file + " is damaged");
        }
        return folder;
    }

    Path path() {
        return path;
    }

    String id() {
        return id;
    }

    StoreKey key() {
        return key;
    }

    Path batchPath(long sequence) {
        return path.resolve(String.format(Locale.ROOT, "%08d%s", sequence, BATCH));
    }

    List<Path> filesEndingIn(String suffix) {
        try {
            return namesIn(path).stream()
                    .filter(name -> name.endsWith(suffix))
                    .map(path::resolve)
                    .toList();
        } catch (IOException e) {
            throw StoreException.cannot("list", path, e);
        }
    }

    void removeFilesEndingIn(String suffix) {
        filesEndingIn(suffix).forEach(StoreFolder::remove);
    }

    static void remove(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw StoreException.cannot("remove", file, e);
        }
    }

    /** Makes all removals durable. */
    void sync() {
        try {
            PrivateFiles.syncFolderOf(path.resolve(HEADER));
        } catch (IOException e) {
            throw StoreException.cannot("write", path, e);
        }
    }

    private String check() {
        return HexFormat.of().formatHex(key.derive("check", new byte[0]));
    }

    private static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .sorted()
                    .toList();
        }
    }
}
