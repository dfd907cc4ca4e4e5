package io.garblekit;

import io.garblekit.engine.HiddenValue;

/**
 * One party's handle to a value that neither party can read or alter, under {@code authenticated} or {@code lego}. It can feed any later executions
 * on the same connection, if the peer gives its own handle to the same value. It takes memory until it is closed.
 */
public final class Hidden implements AutoCloseable {
    private final HiddenValue value;

    Hidden(HiddenValue value) {
        this.value = value;
    }

    /** Returns the value whose bits are all 0, at any width and on any connection. A counter starts there. */
    public static Hidden zero() {
        return new Hidden(HiddenValue.ZERO);
    }

    /** Wipes this party's part of the value. The handle cannot be used afterwards. */
    @Override
    public void close() {
        value.close();
    }

    @Override
    public String toString() {
        return "Hidden[" + value.number() + "]";
    }

    HiddenValue value() {
        return value;
    }
}
