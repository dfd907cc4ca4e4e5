package io.garblekit.protocol.spi;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.security.StoreException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A flat run of bytes of fixed length, which may be larger than any buffer. Threads may use different ranges at once. */
public interface StoredRecord extends AutoCloseable {
    long length();

    void write(long offset, Buffer source);

    /** Fills the target and returns it. */
    Buffer read(long offset, Buffer target);

    /** Returns the range's own memory, if it lies there in one piece. That is good until the record is closed. */
    default Optional<Buffer> inMemory(long offset, int length) {
        return Optional.empty();
    }

    /** Returns as many bytes as {@code room} has, only to be read: where they lie if that can be done, and else in that room. */
    default Buffer view(long offset, Buffer room) {
        return inMemory(offset, room.size()).orElseGet(() -> read(offset, room));
    }

    /** As {@link #view(long, Buffer)}, with room that is taken only if it is needed. */
    default Buffer view(long offset, int length, Arena arena) {
        return inMemory(offset, length).orElseGet(() -> read(offset, arena.take(length)));
    }

    /** Lets the source fill as many bytes as {@code room} has: where they will lie if that can be done, and else by way of that room. */
    default void fill(long offset, Buffer room, Consumer<Buffer> source) {
        inMemory(offset, room.size()).ifPresentOrElse(source, () -> {
            source.accept(room);
            write(offset, room);
        });
    }

    /** Gives itself up to consecutive parts of these lengths, which must add up to its own. The caller closes each. */
    default List<StoredRecord> split(long... lengths) {
        return RecordPart.split(this, lengths);
    }

    /** Destroys the contents. Any later use throws {@link StoreException}. */
    @Override
    void close();
}
