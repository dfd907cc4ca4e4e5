package io.garblekit.csv;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sorts any number of entries by their keys in little memory: what does not fit waits in sorted parts of a {@link ScratchFile}. */
final class Sorter implements AutoCloseable {
    private static final int USUAL_MEMORY_BYTES = 16 << 20;

    /** What the objects of an entry take beside its bytes. */
    private static final int ENTRY_OVERHEAD = 72;

    private static final Comparator<Entry> BY_KEY = (a, b) -> Arrays.compareUnsigned(a.key, b.key);

    @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
    record Entry(byte[] key, byte[] value) {}

    private final int memoryBytes;
    private final List<Entry> held = new ArrayList<>();
    private final List<Integer> entriesInParts = new ArrayList<>();
    private long heldBytes;
    private @Nullable ScratchFile scratch;

    Sorter() {
        this(USUAL_MEMORY_BYTES);
    }

    Sorter(int memoryBytes) {
        this.memoryBytes = memoryBytes;
    }

    void add(byte[] key, byte[] value) {
        held.add(new Entry(key, value));
        heldBytes += ENTRY_OVERHEAD + key.length + value.length;
        if (heldBytes >= memoryBytes) {
            writePart();
        }
    }

    /** Each call starts at the first entry again. Entries of one key come in the order in which they were added. */
    Iterator<Entry> sorted() {
        if (scratch == null) {
            held.sort(BY_KEY);
            // A copy, since the next call sorts the list again while this one is being read.
            return List.copyOf(held).iterator();
        }
        if (!held.isEmpty()) {
            writePart();
        }
        return new Merge(scratch);
    }

    /** Returns the first two entries that have one key, or none. {@code visitor} gets the sorted entries up to there. */
    List<Entry> firstRepeat(Consumer<Entry> visitor) {
        Entry last = null;
        for (Iterator<Entry> entries = sorted(); entries.hasNext(); ) {
            Entry entry = entries.next();
            if (last != null && Arrays.equals(last.key, entry.key)) {
                return List.of(last, entry);
            }
            visitor.accept(entry);
            last = entry;
        }
        return List.of();
    }

    @Override
    public void close() {
        held.clear();
        if (scratch != null) {
            scratch.close();
        }
    }

    private void writePart() {
        held.sort(BY_KEY);
        try {
            scratch = scratch == null ? new ScratchFile() : scratch;
            try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(scratch.addPart()))) {
                for (Entry entry : held) {
                    out.writeInt(entry.key.length);
                    out.write(entry.key);
                    out.writeInt(entry.value.length);
                    out.write(entry.value);
                }
            }
        } catch (IOException e) {
            throw ScratchFile.failure(e);
        }
        entriesInParts.add(held.size());
        held.clear();
        heldBytes = 0;
    }

    /** The next entry of a part, and the rest of that part. */
    private record Head(Entry entry, int part, int left, DataInputStream rest) {}

    private final class Merge implements Iterator<Entry> {
        private final PriorityQueue<Head> heads =
                new PriorityQueue<>(Comparator.comparing(Head::entry, BY_KEY).thenComparingInt(Head::part));

        Merge(ScratchFile file) {
            for (int part = 0; part < entriesInParts.size(); part++) {
                advance(part, entriesInParts.get(part), new DataInputStream(file.readPart(part)));
            }
        }

        @Override
        public boolean hasNext() {
            return !heads.isEmpty();
        }

        @Override
        public Entry next() {
            Head head = heads.remove();
            if (head.left() > 0) {
                advance(head.part(), head.left(), head.rest());
            }
            return head.entry();
        }

        private void advance(int part, int left, DataInputStream in) {
            try {
                byte[] key = in.readNBytes(in.readInt());
                heads.add(new Head(new Entry(key, in.readNBytes(in.readInt())), part, left - 1, in));
            } catch (IOException e) {
                throw ScratchFile.failure(e);
            }
        }
    }
}
