package io.garblekit.security;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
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
    public static InvalidInputException cannot(String action, Path file, IOException cause) {
        String reason;
        if (cause instanceof NoSuchFileException) {
            reason = "no such file or folder";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (cause instanceof FileAlreadyExistsException) {
            reason = "it exists already";
        } else if (cause instanceof FileSystemException failure) {
            reason = String.valueOf(failure.getReason());
        } else {
            reason = String.valueOf(cause.getMessage());
        }
        return new InvalidInputException("cannot " + action + " " + file + ": " + reason, cause);
    }
}
