package io.garblekit.program;

import io.garblekit.security.BannedException;
import io.garblekit.security.CheatingException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import org.slf4j.LoggerFactory;

/** Turns a failure into one line on standard error, and the status with which the program ends. */
public final class ExitStatus {
    public static final int INTERNAL_ERROR = 1;
    public static final int BAD_INPUT = 2;
    private static final int PEER_FAILURE = 3;
    private static final int CHEATING = 4;
    private static final int STORE_FAILURE = 5;

    private ExitStatus() {}

    public static int report(Terminal terminal, Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof InvalidInputException) {
            return complain(terminal, message, BAD_INPUT);
        } else if (failure instanceof PeerException) {
            return complain(terminal, message, PEER_FAILURE);
        } else if (failure instanceof CheatingException) {
            return complain(terminal, "cheating detected: " + message + ". Do not retry with this peer", CHEATING);
        } else if (failure instanceof BannedException) {
            return complain(terminal, message, CHEATING);
        } else if (failure instanceof StoreException) {
            return complain(terminal, message, STORE_FAILURE);
        } else if (failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError) {
            return complain(
                    terminal,
                    "out of memory; use a smaller circuit or fewer executions, or raise -Xmx or -XX:MaxDirectMemorySize in JAVA_OPTS",
                    BAD_INPUT);
        }
        LoggerFactory.getLogger(ExitStatus.class).debug("Internal error", failure);
        return complain(terminal, "internal error: " + failure, INTERNAL_ERROR);
    }

    public static int complain(Terminal terminal, String message, int status) {
        terminal.err().println("garblekit: " + message.replaceAll("\\p{Cntrl}", " "));
        return status;
    }
}
