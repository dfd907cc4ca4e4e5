package io.garblekit;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.security.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * One party's handle to a value that neither party can read or alter, under {@code lego}. It can feed any later executions
 * on the same connection, if the peer gives its own handle to the same value. It takes memory until it is closed.
 */
public final class Hidden implements AutoCloseable {
    private static final Hidden ZERO = new Hidden(null, 0, 0, null);

    private final @Nullable Partnership owner;
    private final long number;
    private final int width;
    private final @Nullable StoredRecord wires;
    private volatile boolean closed;

    Hidden(@Nullable Partnership owner, long number, int width, @Nullable StoredRecord wires) {
        this.owner = owner;
        this.number = number;
        this.width = width;
        this.wires = wires;
    }

    /** All bits 0, at any width and on any connection: where a counter starts. */
    public static Hidden zero() {
        return ZERO;
    }

    @Override
    public synchronized void close() {
        if (wires != null) {
            closed = true;
            wires.close();
        }
    }

    @Override
    public String toString() {
        return "Hidden[" + number + "]";
    }

    long number() {
        return number;
    }

    Hidden requireFits(Port port, Partnership user) {
        if (wires != null && (closed || !user.equals(owner))) {
            throw new InvalidInputException(
                    "the hidden input " + port.name() + " is closed, or from another connection");
        }
        if (wires != null && width != port.width()) {
            throw new InvalidInputException(
                    port.name() + " takes " + port.width() + " bits, but was given a hidden value of " + width);
        }
        return this;
    }

    /** The target starts as zeros. */
    synchronized void readInto(Buffer target) {
        if (closed) {
            throw new InvalidInputException("a hidden input was closed while its call ran");
        }
        if (wires != null) {
            wires.read(0, target);
        }
    }
}
