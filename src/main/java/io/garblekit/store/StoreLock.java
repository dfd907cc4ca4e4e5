package io.garblekit.store;

import io.garblekit.security.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Keeps other processes, and this JVM's other class loaders, out of a store. POSIX drops a process's lock when it closes any
 * handle of the file, so only the holder of the guard may open the lock. The JVM keeps its own table of locks, in which the guard's survives that.
 */
record StoreLock(FileChannel guard, FileChannel lock) implements Closeable {
    static final String GUARD = "guard";
    static final String LOCK = "lock";

    static StoreLock take(Path folder) throws IOException {
        FileChannel guard = lock(folder, GUARD, true);
        try {
            return new StoreLock(guard, lock(folder, LOCK, false));
        } catch (IOException | RuntimeException e) {
            guard.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        try (guard) {
            lock.close();
        }
    }

    private static FileChannel lock(Path folder, String name, boolean shared) throws IOException {
        return PrivateFiles.takeLock(folder.resolve(name), shared)
                .orElseThrow(() -> new StoreException(
                        "the store " + folder + " is locked: it is open elsewhere; stop that first"));
    }
}
