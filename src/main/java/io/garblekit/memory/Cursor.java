package io.garblekit.memory;

/** Cuts a buffer into consecutive fields, so that both sides of a format can share one description of it. */
public final class Cursor {
    private final Buffer buffer;
    private int position;

    Cursor(Buffer buffer) {
        this.buffer = buffer;
    }

    public Buffer next(int length) {
        Buffer field = buffer.slice(position, length);
        position += length;
        return field;
    }

    public Buffer rest() {
        return next(buffer.size() - position);
    }
}
