package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.store.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Results in a file that only its owner can read. Each batch is on the disk before the journal says so. */
public final class ResultFile implements Results {
    private static final String BYTE_ORDER_MARK = "\ufeff";

    private final Path file;
    private final byte[] header;
    private final Journal journal;
    private List<Journal.Mark> earlier = List.of();
    private long settled;
    private Journal.Mark last;
    private @Nullable FileChannel channel;

    private ResultFile(Path file, String header, String subject) {
        this.file = file;
        this.header = header.getBytes(UTF_8);
        this.journal = new Journal(file, header + subject);
        this.last = new Journal.Mark(0, this.header.length, checksumOf(this.header));
    }

    /** {@code subject} stands for everything that the results depend on. An existing file is refused, unless it can be resumed. */
    public static ResultFile open(
            Path file, List<String> header, boolean byteOrderMark, String subject, boolean resume) {
        ResultFile results =
                new ResultFile(file, (byteOrderMark ? BYTE_ORDER_MARK : "") + Cells.toCsv(List.of(header)), subject);
        boolean unfinished = Files.exists(results.journal.file());
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            Path folder = requireNonNull(file.toAbsolutePath().getParent());
            if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
                throw new InvalidInputException("cannot create " + file + ": its folder is missing or read-only");
            }
        } else if (resume && unfinished) {
            results.takeUp();
        } else {
            throw new InvalidInputException(file + " exists already"
                    + (unfinished
                            ? ", and is unfinished; add --resume, or remove it"
                            : (resume ? ", and is not an unfinished result" : "")
                                    + "; remove it or choose another name"));
        }
        return results;
    }

    @Override
    public long finished() {
        return last.rows();
    }

    @Override
    public long settled() {
        return settled;
    }

    /** Rows that only this party has finished are dropped, since a share is worthless without the peer's of the same execution. */
    @Override
    public void startAfter(long rows) {
        List<Journal.Mark> kept = (earlier.isEmpty() ? List.of(last) : earlier)
                .stream().filter(mark -> mark.rows() <= rows).toList();
        last = kept.get(kept.size() - 1);
        if (last.rows() != rows) {
            throw new PeerException("the peer would resume in the middle of a batch");
        }
        try {
            if (channel == null) {
                // The file first, so that the loser of two runs leaves the winner's journal alone.
                PrivateFiles.createEmpty(file);
                PrivateFiles.syncFolderOf(file);
                channel = lock();
                put(header);
                journal.replaceWith(kept);
            } else {
                journal.replaceWith(kept);
                channel.truncate(last.bytes()).position(last.bytes());
            }
        } catch (IOException e) {
            throw InvalidInputException.cannot("write", file, e);
        }
    }

    @Override
    public void write(List<List<String>> rows) {
        byte[] bytes = Cells.toCsv(rows).getBytes(UTF_8);
        Journal.Mark next = new Journal.Mark(last.rows() + rows.size(), last.bytes() + bytes.length, checksumOf(bytes));
        try {
            put(bytes);
            journal.append(next);
        } catch (IOException e) {
            throw InvalidInputException.cannot("write", file, e);
        }
        last = next;
    }

    @Override
    public void complete() {
        try {
            Files.deleteIfExists(journal.file());
        } catch (IOException e) {
            throw InvalidInputException.cannot("remove", journal.file(), e);
        }
    }

    @Override
    public void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw InvalidInputException.cannot("write", file, e);
        }
    }

    private void takeUp() {
        try {
            channel = lock();
            Journal.Entries entries = journal.read();
            earlier = entries.marks();
            settled = entries.start();
            requireUnchanged(Channels.newInputStream(channel));
            last = earlier.get(earlier.size() - 1);
        } catch (IOException e) {
            close();
            throw InvalidInputException.cannot("resume", file, e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private void requireUnchanged(InputStream in) throws IOException {
        long start = 0;
        for (Journal.Mark mark : earlier) {
            long length = mark.bytes() - start;
            if (length < 0
                    || length > Integer.MAX_VALUE
                    || checksumOf(in.readNBytes((int) length)) != mark.checksum()) {
                throw new InvalidInputException("cannot resume: " + file + " has been changed since it was written");
            }
            start = mark.bytes();
        }
    }

    private FileChannel lock() throws IOException {
        return PrivateFiles.openLocked(file, false)
                .orElseThrow(() -> new InvalidInputException("another run is writing " + file));
    }

    /** A full disk must not leave half a row, which could pass for a whole one. */
    private void put(byte[] bytes) throws IOException {
        FileChannel out = requireNonNull(channel);
        long start = out.position();
        try {
            Channels.newOutputStream(out).write(bytes);
            out.force(false);
        } catch (IOException e) {
            out.truncate(start);
            throw e;
        }
    }

    private static long checksumOf(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return checksum.getValue();
    }
}
