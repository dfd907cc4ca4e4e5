package io.garblekit.store;

import io.garblekit.io.PrivateFiles;
import io.garblekit.security.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Keeps other processes, and this JVM's other class loaders, out of a store. POSIX drops a process's lock when it closes any
 * handle of the file, so only the holder of the guard may open the lock. The JVM keeps its own table of locks, in which the guard's survives that.
 */
record StoreLock(FileChannel guard, FileChannel lock) implements Closeable {
    static final String GUARD = "guard";
    static final String LOCK = "lock";

    static StoreLock take(Path folder) throws IOException {
        return tryTake(folder)
                .orElseThrow(() -> new StoreException(
                        "the store " + folder + " is locked: it is open elsewhere; stop that first"));
    }

    /** Returns the lock, or nothing if another has it. */
    static Optional<StoreLock> tryTake(Path folder) throws IOException {
        Optional<FileChannel> guard = PrivateFiles.takeLock(folder.resolve(GUARD), true);
        if (guard.isEmpty()) {
            return Optional.empty();
        }
        Optional<FileChannel> lock = Optional.empty();
        try {
            lock = PrivateFiles.takeLock(folder.resolve(LOCK), false);
            return lock.map(channel -> new StoreLock(guard.get(), channel));
        } finally {
            if (lock.isEmpty()) {
                guard.get().close();
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (guard) {
            lock.close();
        }
    }
}
