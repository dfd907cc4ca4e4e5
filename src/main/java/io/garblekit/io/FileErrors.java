package io.garblekit.io;

import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StoreException;
import java.io.IOException;
import java.nio.file.Path;

/** Runs work on a file, and turns its failure into an error that names the action, the file and the cause. */
public enum FileErrors {
    /** For a user's own files, whose failure is an {@link InvalidInputException}. */
    OF_INPUT,
    /** For the files of a store, whose failure is a {@link StoreException}. */
    OF_STORE;

    public interface Query<T> {
        T get() throws IOException;
    }

    public interface Action {
        void run() throws IOException;
    }

    /** {@code action} is such as "read the job file". */
    public <T> T get(String action, Path file, Query<T> work) {
        try {
            return work.get();
        } catch (IOException e) {
            throw this == OF_STORE
                    ? StoreException.cannot(action, file, e)
                    : InvalidInputException.cannot(action, file, e);
        }
    }

    public void run(String action, Path file, Action work) {
        get(action, file, () -> {
            work.run();
            return true;
        });
    }
}
