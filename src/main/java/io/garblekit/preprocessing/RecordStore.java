package io.garblekit.preprocessing;

import io.garblekit.memory.Buffer;
import java.util.Arrays;
import java.util.List;

/**
 * Single-use preprocessing that is shared with one peer. A record used twice gives away the garbler's input, so the
 * only way to get a published record back is to spend it. Thread-safe.
 */
public interface RecordStore extends AutoCloseable {
    /** A store may round each record that it creates up to a whole number of these. */
    int PAGE = 8 * 1024;

    /** The room that a record of this length may take. */
    static long footprint(long length) {
        return (length + PAGE - 1) / PAGE * PAGE;
    }

    /** Refuses at once, with the estimate, work whose records cannot fit. */
    void requireRoom(long bytes);

    /** A zeroed record, not yet usable by an execution. */
    StoredRecord create(long length);

    /** A record for what is no secret, such as masked tables. It need not start zeroed, nor be wiped. */
    default StoredRecord createPublic(long length) {
        return create(length);
    }

    /** A record of these fields, end to end. */
    default StoredRecord create(Buffer... fields) {
        StoredRecord record =
                create(Arrays.stream(fields).mapToLong(Buffer::size).sum());
        long at = 0;
        for (Buffer field : fields) {
            record.write(at, field);
            at += field.size();
        }
        return record;
    }

    /** One record of these unpublished ones, end to end. It takes them over, so that nothing need be copied. */
    StoredRecord join(List<StoredRecord> parts);

    /** Makes a whole batch usable at once, one record for each execution of the circuit with this digest. */
    void publish(String circuit, List<StoredRecord> batch);

    int available(String circuit);

    /** Removes the oldest records for good, before the caller can send anything from them. The caller closes them. */
    List<StoredRecord> spend(String circuit, int count);

    /** Destroys every record, published or not. */
    @Override
    void close();
}
