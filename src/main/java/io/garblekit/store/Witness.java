package io.garblekit.store;

import io.garblekit.io.PrivateFiles;
import io.garblekit.kernel.jni.WindowsFiles;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * What the file system says about a new empty file, which no copy of that file can reproduce. A copy may get the same inode,
 * but never the same birth time or change time. Either time will do, since a change of owner moves the second, and not every
 * file system and JDK reports the first. Both are in nanoseconds, or {@link #UNKNOWN}.
 */
record Witness(String name, long inode, long birth, long change) {
    static final String SUFFIX = ".witness";
    static final long UNKNOWN = 0;

    /** Without a birth time the JDK reports the modification time, which a copy keeps. An old one gives that away. */
    private static final FileTime MODIFIED = FileTime.from(Instant.parse("2001-01-01T00:00:00Z"));

    static Witness create(Path folder) throws IOException {
        Path file = folder.resolve(UUID.randomUUID() + SUFFIX);
        PrivateFiles.createEmpty(file);
        Files.setLastModifiedTime(file, MODIFIED);
        return of(file);
    }

    static Witness read(DataInputStream in) throws IOException {
        return new Witness(in.readUTF(), in.readLong(), in.readLong(), in.readLong());
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeUTF(name);
        out.writeLong(inode);
        out.writeLong(birth);
        out.writeLong(change);
    }

    /** Returns whether the folder holds the very file that was made, and not a copy of it. */
    boolean isIn(Path folder) throws IOException {
        try {
            return matches(of(folder.resolve(name)));
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    boolean matches(Witness found) {
        boolean sameBirth = birth != UNKNOWN && birth == found.birth;
        boolean sameChange = change != UNKNOWN && change == found.change;
        // Windows tells the inode only through the native library, which a later jar may add.
        boolean sameInode = inode == found.inode || inode == UNKNOWN || found.inode == UNKNOWN;
        return sameInode && (sameBirth || sameChange);
    }

    private static Witness of(Path file) throws IOException {
        boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
        Map<String, Object> attributes = new HashMap<>(Files.readAttributes(
                file, unix ? "unix:ino,creationTime,ctime" : "creationTime", LinkOption.NOFOLLOW_LINKS));
        // A copy on Windows can keep the birth time, so there the file's number is what tells them apart.
        WindowsFiles.identityOf(file)
                .ifPresent(identity -> attributes.putAll(Map.of("ino", identity.number(), "ctime", identity.change())));
        return new Witness(
                String.valueOf(file.getFileName()),
                attributes.get("ino") instanceof Long inode ? inode : 0,
                nanosOf(attributes, "creationTime"),
                nanosOf(attributes, "ctime"));
    }

    private static long nanosOf(Map<String, Object> attributes, String name) {
        return attributes.get(name) instanceof FileTime time && time.compareTo(MODIFIED) > 0
                ? time.to(TimeUnit.NANOSECONDS)
                : UNKNOWN;
    }
}
