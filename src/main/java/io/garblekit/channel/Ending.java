package io.garblekit.channel;

import io.garblekit.security.CheatingException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The first reason for which a connection has ended, if it has. The connection's lock guards it. */
final class Ending {
    private @Nullable Throwable reason;

    boolean hasCome() {
        return reason != null;
    }

    void setIfFirst(Throwable cause) {
        if (reason == null) {
            reason = cause;
        }
    }

    /** Each caller gets a failure of its own, of the reason's kind. So our own lack of memory is never blamed on the peer. */
    void throwIfCome(String step) {
        if (reason == null) {
            return;
        }
        String message = String.valueOf(reason.getMessage());
        if (reason instanceof CheatingException) {
            throw new CheatingException(message);
        }
        if (reason instanceof InvalidInputException) {
            throw new InvalidInputException(message, reason);
        }
        if (reason instanceof OutOfMemoryError) {
            OutOfMemoryError error = new OutOfMemoryError(message);
            error.initCause(reason);
            throw error;
        }
        throw new PeerException(
                "at the step '" + step + "', " + message, Objects.requireNonNullElse(reason.getCause(), reason));
    }
}
