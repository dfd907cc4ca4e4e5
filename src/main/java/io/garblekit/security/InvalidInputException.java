package io.garblekit.security;

import io.garblekit.annotation.Internal;
import java.io.IOException;
import java.nio.file.Path;

/** A value, circuit, job or setting on this side is wrong. */
public final class InvalidInputException extends GarblekitException {

    public InvalidInputException(String message) {
        super(message, null);
    }

    public InvalidInputException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Says in plain words why a file could not be used; {@code action} is such as "read the job file". */
    @Internal
    public static InvalidInputException cannot(String action, Path file, IOException cause) {
        return new InvalidInputException(describe(action, file, cause), cause);
    }
}
