package io.garblekit.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Files that only their owner can read, and that a crash leaves either as they were or whole. */
public final class PrivateFiles {
    /** What the name of a file ends in until it is whole. */
    public static final String PARTIAL = ".partial";

    private static final int MAX_TEXT_BYTES = 1 << 20;

    /** Fills a new file. Unlike a channel, the stream survives an interruption. */
    public interface Contents {
        void writeTo(FileOutputStream out) throws IOException;
    }

    private interface Publication {
        void run(Path partial, Path whole) throws IOException;
    }

    private PrivateFiles() {}

    /** It never overwrites, even if another process creates it at the same time. */
    public static void create(Path file, String text) {
        FileErrors.OF_INPUT.run(
                "create",
                file,
                () -> put(
                        file,
                        "." + UUID.randomUUID() + PARTIAL,
                        out -> out.write(text.getBytes(UTF_8)),
                        PrivateFiles::link));
    }

    public static void replace(Path file, String text) {
        FileErrors.OF_INPUT.run("write", file, () -> {
            Path real = file.toRealPath();
            removeSecondNames(real);
            replace(real, out -> out.write(text.getBytes(UTF_8)));
        });
    }

    /** {@code what} names the file in an error, such as "the share". */
    public static String read(Path file, String what) {
        return TextFiles.read(file, what, MAX_TEXT_BYTES);
    }

    /** Only the file's one writer may call this. It also removes what a crash has left of an earlier attempt. */
    public static void replace(Path file, Contents contents) throws IOException {
        put(file, PARTIAL, contents, (partial, whole) -> Files.move(partial, whole, StandardCopyOption.ATOMIC_MOVE));
    }

    /** Replaces one of a store's files. Those that root writes must stay readable for the store's user. */
    public static void replaceForFolderOwner(Path file, byte[] contents) throws IOException {
        put(file, PARTIAL, out -> out.write(contents), (partial, whole) -> {
            giveToFolderOwner(partial);
            Files.move(partial, whole, StandardCopyOption.ATOMIC_MOVE);
        });
    }

    /**
     * Returns once the drive has the file's contents. On macOS only a channel's {@code force} flushes the drive's cache, and
     * only an asynchronous channel does so on a thread that is interrupted.
     */
    public static void force(Path file) throws IOException {
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(false);
        }
    }

    /** Makes the empty file if need be, and then is {@link #openLocked}. The lock ends with its process. */
    public static Optional<FileChannel> takeLock(Path file, boolean shared) throws IOException {
        try {
            createEmpty(file);
        } catch (FileAlreadyExistsException fromAnEarlierRun) {
            // The file of an earlier run serves again.
        }
        return openLocked(file, shared);
    }

    /** Returns the locked file, or nothing if another holds the lock, in this process or another. */
    public static Optional<FileChannel> openLocked(Path file, boolean shared) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
        boolean locked = false;
        try {
            locked = channel.tryLock(0, Long.MAX_VALUE, shared) != null;
        } catch (OverlappingFileLockException inThisJvm) {
            // That counts as if another process had the lock.
        } finally {
            if (!locked) {
                channel.close();
            }
        }
        return locked ? Optional.of(channel) : Optional.empty();
    }

    public static void createEmpty(Path file) throws IOException {
        if (isPosix(file)) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } else {
            AccessLists.createFile(file);
        }
    }

    public static void createFolder(Path folder) throws IOException {
        Files.createDirectories(folder);
        if (isPosix(folder)) {
            try {
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            } catch (FileSystemException e) {
                throw new IOException(
                        "the folder cannot be made private; if it is another user's, name a new one inside it", e);
            }
        } else {
            AccessLists.leaveToOwner(folder, AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT);
        }
        syncFolderOf(folder);
    }

    /** Makes the file's name, or its absence, durable, where the system lets a folder be synced. */
    public static void syncFolderOf(Path file) throws IOException {
        Path path = file.toAbsolutePath().getParent();
        try (AsynchronousFileChannel folder = AsynchronousFileChannel.open(path)) {
            forceIfSupported(folder);
        } catch (AccessDeniedException e) {
            // Windows opens no folder, and elsewhere a folder may be writable without being readable.
        }
    }

    private static void forceIfSupported(AsynchronousFileChannel folder) {
        try {
            folder.force(true);
        } catch (IOException e) {
            // Network file systems refuse this, and Java cannot tell their refusal from other errors.
        }
    }

    private static void giveToFolderOwner(Path file) throws IOException {
        UserPrincipal owner = Files.getOwner(file.toAbsolutePath().getParent());
        if (!owner.equals(Files.getOwner(file))) {
            try {
                Files.setOwner(file, owner);
                AccessLists.leaveToOwner(file);
            } catch (FileSystemException e) {
                // Only root may give a file away. Anyone else who can write here is the store's user.
            }
        }
    }

    private static void put(Path file, String suffix, Contents contents, Publication publication) throws IOException {
        Path partial = file.resolveSibling(file.getFileName() + suffix);
        Files.deleteIfExists(partial);
        try {
            createEmpty(partial);
            fill(partial, contents);
            publication.run(partial, file);
            Files.deleteIfExists(partial);
            syncFolderOf(file);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** A crash in {@link #create} can leave one, under which the old text would outlive its replacement. */
    private static void removeSecondNames(Path file) throws IOException {
        String name = Pattern.quote(file.getFileName() + ".") + "[-0-9a-f]{36}" + Pattern.quote(PARTIAL);
        try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(
                file.resolveSibling("."),
                other -> String.valueOf(other.getFileName()).matches(name))) {
            for (Path leftover : leftovers) {
                Files.deleteIfExists(leftover);
            }
        }
    }

    /** A move looks first and renames afterwards, but a link fails if the name is taken. */
    private static void link(Path partial, Path whole) throws IOException {
        try {
            Files.createLink(whole, partial);
        } catch (FileAlreadyExistsException e) {
            throw e;
        } catch (UnsupportedOperationException | FileSystemException withoutLinks) {
            Files.move(partial, whole);
        }
    }

    private static void fill(Path file, Contents contents) throws IOException {
        try (FileOutputStream out = new FileOutputStream(file.toFile())) {
            contents.writeTo(out);
        }
        force(file);
    }

    private static boolean isPosix(Path file) {
        return file.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
