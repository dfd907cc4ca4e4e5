package io.garblekit.store;

import io.garblekit.io.PrivateFiles;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.StoredRecord;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/**
 * The bytes of one batch, as docs/formats.md lays them out. The records stand last first, so that cutting the file short
 * gives back the room of spent ones. A sealed piece's nonce is its offset. No file stays open between calls.
 */
final class BatchFile {
    private static final int CHUNK = 16 * 1024;
    private static final int SEALED_CHUNK = CHUNK + Sealer.TAG_BYTES;
    private static final int SALT_BYTES = 32;
    private static final int MARK_AT = SALT_BYTES + 2 * Integer.BYTES;
    private static final int LABEL_AT = MARK_AT + SealedSlot.sealedBytes(Integer.BYTES);
    /** A label or a note may be this large, which leaves room for the lengths of eight million records. */
    private static final int MAX_FRONT_BYTES = 1 << 26;

    private static final int WRITE_BUFFER = 256 * 1024;
    private static final long SYNC_EVERY = 256L << 20;

    /** What a batch is. The id is the same at all parties. The sequence is this store's count of batches, which orders them. */
    record Label(UUID id, long sequence, Binding binding, String queue, long[] lengths) {
        static Label read(byte[] bytes) throws IOException {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
            Label label = new Label(
                    new UUID(in.readLong(), in.readLong()),
                    in.readLong(),
                    Binding.read(in),
                    in.readUTF(),
                    new long[in.readInt()]);
            for (int i = 0; i < label.lengths.length; i++) {
                label.lengths[i] = in.readLong();
            }
            return label;
        }

        byte[] toBytes() throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(bytes);
            out.writeLong(id.getMostSignificantBits());
            out.writeLong(id.getLeastSignificantBits());
            out.writeLong(sequence);
            binding.writeTo(out);
            out.writeUTF(queue);
            out.writeInt(lengths.length);
            for (long length : lengths) {
                out.writeLong(length);
            }
            return bytes.toByteArray();
        }
    }

    private final Path path;
    private final Sealer sealer;
    private final SealedSlot mark;
    private final Label label;
    private final Buffer note;
    /** Record i lies between entries i + 1 and i. */
    private final long[] ends;

    private BatchFile(Path path, StoreKey key, byte[] salt, Label label, int labelBytes, Buffer note) {
        this.path = path;
        this.sealer = contentsSealer(key, salt);
        this.mark = new SealedSlot(path, MARK_AT, Integer.BYTES, new Sealer(key, "mark", salt));
        this.label = label;
        this.note = note;
        this.ends = new long[count() + 1];
        ends[count()] = (long) LABEL_AT + labelBytes + note.size() + 2 * Sealer.TAG_BYTES;
        for (int i = count() - 1; i >= 0; i--) {
            long length = label.lengths()[i];
            ends[i] = ends[i + 1] + length + (length + CHUNK - 1) / CHUNK * Sealer.TAG_BYTES;
        }
    }

    /** The file appears whole or not at all. Each record is closed once it is written. */
    static BatchFile write(
            Path path, StoreKey key, Label label, Buffer note, List<StoredRecord> records, Runnable onProgress)
            throws IOException {
        byte[] salt = StoreKey.randomBytes(SALT_BYTES);
        byte[] labelBytes = label.toBytes();
        if (labelBytes.length > MAX_FRONT_BYTES) {
            throw new IOException("one batch holds at most eight million records");
        }
        BatchFile file = new BatchFile(
                path,
                key,
                salt,
                label,
                labelBytes.length,
                Buffer.allocate(note.size()).copyFrom(note));
        PrivateFiles.replace(path, out -> {
            out.write(file.front(salt, labelBytes));
            file.writeRecords(records, out, onProgress);
        });
        return file;
    }

    static BatchFile open(Path path, StoreKey key) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(path.toFile(), "r")) {
            ByteBuffer start = ByteBuffer.wrap(readBytes(in, 0, MARK_AT));
            byte[] salt = Arrays.copyOf(start.array(), SALT_BYTES);
            int labelBytes = start.getInt(SALT_BYTES);
            Sealer sealer = contentsSealer(key, salt);
            Label label = Label.read(readSealed(in, sealer, LABEL_AT, labelBytes));
            byte[] note = readSealed(
                    in,
                    sealer,
                    (long) LABEL_AT + labelBytes + Sealer.TAG_BYTES,
                    start.getInt(SALT_BYTES + Integer.BYTES));
            BatchFile file = new BatchFile(path, key, salt, label, labelBytes, Buffer.copyOf(note));
            Arrays.fill(note, (byte) 0);
            if (in.length() < file.bytesFrom(file.readMark())) {
                throw new DamageException("it is cut short");
            }
            return file;
        }
    }

    Path path() {
        return path;
    }

    Label label() {
        return label;
    }

    Buffer note() {
        return note;
    }

    int count() {
        return label.lengths().length;
    }

    /** Returns when a connection last had this batch, which the file's modification time keeps across restarts. */
    Instant lastUsed() {
        return Instant.ofEpochMilli(path.toFile().lastModified());
    }

    /** A failure is ignored, since the time only decides whose records are evicted first. */
    void setLastUsed(Instant time) {
        boolean unused = path.toFile().setLastModified(time.toEpochMilli());
    }

    /** Returns the size of the file without the records before this one. */
    long bytesFrom(int record) {
        return ends[record];
    }

    /** Returns how many records count as spent after a crash. */
    int readMark() throws IOException {
        return mark.read().getInt();
    }

    void writeMark(int spent) throws IOException {
        mark.write(ByteBuffer.allocate(Integer.BYTES).putInt(spent).array());
    }

    void dropRecordsBefore(int record) throws IOException {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            file.truncate(ends[record]);
        }
    }

    void read(int record, long offset, Buffer target) throws IOException {
        long length = label.lengths()[record];
        long end = Objects.checkFromIndexSize(offset, target.size(), length) + target.size();
        byte[] plain = new byte[(int) Math.min(CHUNK, length)];
        byte[] sealed = new byte[plain.length + Sealer.TAG_BYTES];
        try (RandomAccessFile in = new RandomAccessFile(path.toFile(), "r")) {
            for (long at = offset; at < end; ) {
                long chunkAt = ends[record + 1] + at / CHUNK * SEALED_CHUNK;
                int within = (int) (at % CHUNK);
                int size = (int) Math.min(CHUNK, length - (at - within));
                int wanted = (int) Math.min(size - within, end - at);
                Sealer.readFully(in, chunkAt, sealed, size + Sealer.TAG_BYTES);
                sealer.open(Sealer.nonce(chunkAt), sealed, size, plain);
                target.nio().put((int) (at - offset), plain, within, wanted);
                at += wanted;
            }
        } finally {
            Arrays.fill(plain, (byte) 0);
        }
    }

    private byte[] front(byte[] salt, byte[] labelBytes) {
        ByteBuffer front = ByteBuffer.allocate((int) ends[count()])
                .put(salt)
                .putInt(labelBytes.length)
                .putInt(note.size())
                .put(mark.seal(new byte[Integer.BYTES]));
        for (byte[] plain : List.of(labelBytes, note.toArray())) {
            front.put(sealer.seal(Sealer.nonce(front.position()), plain));
            Arrays.fill(plain, (byte) 0);
        }
        return front.array();
    }

    private void writeRecords(List<StoredRecord> records, FileOutputStream file, Runnable onProgress)
            throws IOException {
        BufferedOutputStream out = new BufferedOutputStream(file, WRITE_BUFFER);
        Buffer chunk = Buffer.allocate(CHUNK);
        byte[] plain = new byte[CHUNK];
        byte[] sealed = new byte[SEALED_CHUNK];
        long at = ends[count()];
        long synced = at;
        try {
            for (int i = count() - 1; i >= 0; i--) {
                try (StoredRecord record = records.get(i)) {
                    for (long offset = 0; offset < record.length(); offset += CHUNK) {
                        int size = (int) Math.min(CHUNK, record.length() - offset);
                        record.read(offset, chunk.slice(0, size)).nio().get(plain, 0, size);
                        sealer.seal(Sealer.nonce(at), plain, size, sealed);
                        out.write(sealed, 0, size + Sealer.TAG_BYTES);
                        at += size + Sealer.TAG_BYTES;
                        // One sync at the end could take longer than the peer waits.
                        if (at - synced > SYNC_EVERY) {
                            file.getFD().sync();
                            synced = at;
                        }
                        onProgress.run();
                    }
                }
            }
            out.flush();
        } finally {
            chunk.wipe();
            Arrays.fill(plain, (byte) 0);
        }
    }

    private static Sealer contentsSealer(StoreKey key, byte[] salt) {
        return new Sealer(key, "contents", salt);
    }

    private static byte[] readSealed(RandomAccessFile in, Sealer sealer, long offset, int length) throws IOException {
        if (length < 0 || length > Math.min(in.length(), MAX_FRONT_BYTES)) {
            throw new DamageException("it names an impossible length");
        }
        return sealer.open(Sealer.nonce(offset), readBytes(in, offset, length + Sealer.TAG_BYTES));
    }

    private static byte[] readBytes(RandomAccessFile in, long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        Sealer.readFully(in, offset, bytes, length);
        return bytes;
    }
}
