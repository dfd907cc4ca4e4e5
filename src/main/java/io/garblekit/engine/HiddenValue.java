package io.garblekit.engine;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.InvalidInputException;
import org.jspecify.annotations.Nullable;

/** One party's secret bytes for a value that neither party can read. They lie among its connection's records. */
public final class HiddenValue implements AutoCloseable {
    /** All bits 0, at any width and on any connection. */
    public static final HiddenValue ZERO = new HiddenValue(null, 0, 0, null);

    private final @Nullable RecordStore owner;
    private final long number;
    private final int width;
    private final @Nullable StoredRecord wires;
    private volatile boolean closed;

    HiddenValue(@Nullable RecordStore owner, long number, int width, @Nullable StoredRecord wires) {
        this.owner = owner;
        this.number = number;
        this.width = width;
        this.wires = wires;
    }

    /** Returns its number on its connection, which is the same at both parties. */
    public long number() {
        return number;
    }

    @Override
    public synchronized void close() {
        if (wires != null) {
            closed = true;
            wires.close();
        }
    }

    void requireFits(Port port, RecordStore user) {
        if (wires != null && (closed || !user.equals(owner))) {
            throw new InvalidInputException(
                    "the hidden input " + port.name() + " is closed, or from another connection");
        }
        if (wires != null && width != port.width()) {
            throw new InvalidInputException(
                    port.name() + " takes " + port.width() + " bits, but was given a hidden value of " + width);
        }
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
