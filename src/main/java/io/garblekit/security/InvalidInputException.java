package io.garblekit.security;

import io.garblekit.annotation.Internal;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A value, circuit, job or setting on this side is wrong. */
public final class InvalidInputException extends GarblekitException {

    private final boolean temporary;

    public InvalidInputException(String message) {
        this(message, null, false);
    }

    public InvalidInputException(String message, Throwable cause) {
        this(message, cause, false);
    }

    private InvalidInputException(String message, @Nullable Throwable cause, boolean temporary) {
        super(message, cause);
        this.temporary = temporary;
    }

    /** Refuses the input, with this message, unless the condition holds. */
    @Internal
    public static void unless(boolean held, String otherwise) {
        if (!held) {
            throw new InvalidInputException(otherwise);
        }
    }

    /** Returns the refusal of work that would fit if other work were not running. */
    @Internal
    public static InvalidInputException temporary(String message) {
        return new InvalidInputException(message, null, true);
    }

    @Internal
    public boolean isTemporary() {
        return temporary;
    }

    /** Says in plain words why a file could not be used; {@code action} is such as "read the job file". */
    @Internal
    public static InvalidInputException cannot(String action, Path file, IOException cause) {
        return new InvalidInputException(describe(action, file, cause), cause);
    }
}
