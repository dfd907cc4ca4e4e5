package io.garblekit.security;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A failure whose message names the cause and holds no secret. */
public abstract sealed class GarblekitException extends RuntimeException
        permits BannedException, CheatingException, InvalidInputException, PeerException, StoreException {

    GarblekitException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    static String describe(String action, Path file, IOException cause) {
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
        return "cannot " + action + " " + file + ": " + reason;
    }
}
