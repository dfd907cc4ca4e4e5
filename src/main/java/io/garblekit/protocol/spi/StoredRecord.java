package io.garblekit.protocol.spi;

import io.garblekit.memory.Buffer;
import io.garblekit.security.StoreException;
import java.util.List;

/** A flat run of bytes of fixed length, which may be larger than any buffer. Threads may use different ranges at once. */
public interface StoredRecord extends AutoCloseable {
    long length();

    void write(long offset, Buffer source);

    /** Fills the target and returns it. */
    Buffer read(long offset, Buffer target);

    /** Gives itself up to consecutive parts of these lengths, which must add up to its own. The caller closes each. */
    default List<StoredRecord> split(long... lengths) {
        return RecordPart.split(this, lengths);
    }

    /** Destroys the contents. Any later use throws {@link StoreException}. */
    @Override
    void close();
}
