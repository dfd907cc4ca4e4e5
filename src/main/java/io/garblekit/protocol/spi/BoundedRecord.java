package io.garblekit.protocol.spi;

import io.garblekit.memory.Buffer;
import io.garblekit.security.StoreException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** A record that refuses any use outside its bounds or after it is closed, and frees what it holds only once. */
public abstract class BoundedRecord implements StoredRecord {
    private final long length;
    private final AtomicBoolean closed = new AtomicBoolean();

    protected BoundedRecord(long length) {
        this.length = length;
    }

    /** Copies the buffer into the record, or else the record into the buffer. The range has been checked. */
    protected abstract void copy(long offset, Buffer buffer, boolean writing);

    protected abstract void free();

    /** Serves {@link #inMemory}. The range has been checked, and is not empty. */
    protected Optional<Buffer> locate(long offset, int length) {
        return Optional.empty();
    }

    @Override
    public final long length() {
        return length;
    }

    @Override
    public final void write(long offset, Buffer source) {
        copy(checked(offset, source.size()), source, true);
    }

    @Override
    public final Buffer read(long offset, Buffer target) {
        copy(checked(offset, target.size()), target, false);
        return target;
    }

    @Override
    public final Optional<Buffer> inMemory(long offset, int bytes) {
        checked(offset, bytes);
        return bytes == 0 ? Optional.empty() : locate(offset, bytes);
    }

    @Override
    public final void close() {
        if (!closed.getAndSet(true)) {
            free();
        }
    }

    protected final void requireOpen() {
        if (closed.get()) {
            throw StoreException.spent();
        }
    }

    private long checked(long offset, int bytes) {
        requireOpen();
        return Objects.checkFromIndexSize(offset, bytes, length);
    }
}
