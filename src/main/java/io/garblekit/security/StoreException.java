package io.garblekit.security;

import io.garblekit.annotation.Internal;
import java.io.IOException;
import java.nio.file.Path;

/** Preprocessing is missing or spent, or its store is damaged, full or locked. */
public final class StoreException extends GarblekitException {
    public StoreException(String message) {
        super(message, null);
    }

    public StoreException(String message, Throwable cause) {
        super(message, cause);
    }

    @Internal
    public static StoreException spent() {
        return new StoreException("this preprocessing has been spent");
    }

    @Internal
    public static void requirePrepared(int wanted, int available) {
        if (wanted > available) {
            throw new StoreException(wanted + (wanted == 1 ? " execution was" : " executions were")
                    + " asked for, but only " + available + " are prepared; preprocess more");
        }
    }

    /** Says in plain words why a file could not be used; {@code action} is such as "write". */
    @Internal
    public static StoreException cannot(String action, Path file, IOException cause) {
        return new StoreException(describe(action, file, cause), cause);
    }
}
