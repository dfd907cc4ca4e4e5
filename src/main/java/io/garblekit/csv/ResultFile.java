package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.garblekit.io.FileErrors;
import io.garblekit.io.PrivateFiles;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.zip.CRC32C;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.jspecify.annotations.Nullable;

/** Results in a file that only its owner can read. Each batch is on the disk before the journal says so. */
public final class ResultFile implements Results {
    static final String BYTE_ORDER_MARK = "\ufeff";

    private final Path file;
    private final byte[] header;
    private final Journal journal;
    private Journal.Mark last;
    private @Nullable FileChannel channel;
    private @Nullable LongSupplier places;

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
            requireWritableFolder(file);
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

    static void requireWritableFolder(Path file) {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new InvalidInputException("cannot create " + file + ": its folder is missing or read-only");
        }
    }

    /** Returns the empty results of a {@link RunRecord}. The file's folder need not exist before the rows start. */
    static ResultFile withoutText(Path file, String subject, boolean resume) {
        ResultFile results = new ResultFile(file, "", subject);
        if (resume) {
            results.takeUp();
        }
        return results;
    }

    /** Lets new results {@link #withoutText} start in the middle. */
    void assumeFinished(long rows) {
        last = new Journal.Mark(rows, last.bytes(), last.checksum());
    }

    @Override
    public Optional<Journal> journal() {
        return Optional.of(journal);
    }

    /** The unfinished file has the rows as they come, so that it can be resumed like any other. */
    @Override
    public void sortBy(LongSupplier order) {
        places = order;
    }

    /** Rows that only this party has finished are dropped, since a share is worthless without the peer's of the same execution. */
    @Override
    public void startAfter(long rows) {
        List<Journal.Mark> earlier = journal.marks();
        List<Journal.Mark> kept = (earlier.isEmpty() ? List.of(last) : earlier)
                .stream().filter(mark -> mark.rows() <= rows).toList();
        last = kept.get(kept.size() - 1);
        if (last.rows() != rows) {
            throw new PeerException("the peer would resume in the middle of a batch");
        }
        FileErrors.OF_INPUT.run("write", file, () -> {
            if (channel == null) {
                // The file first, so that the loser of two runs leaves the winner's journal alone.
                PrivateFiles.createEmpty(file);
                PrivateFiles.syncFolderOf(file);
                channel = lock();
                put(header);
                journal.startWith(kept);
            } else {
                journal.startWith(kept);
                channel.truncate(last.bytes()).position(last.bytes());
            }
        });
    }

    @Override
    public void write(List<List<String>> rows) {
        append(rows.size(), Cells.toCsv(rows).getBytes(UTF_8));
    }

    void append(int rows, byte[] bytes) {
        Journal.Mark next = new Journal.Mark(last.rows() + rows, last.bytes() + bytes.length, checksumOf(bytes));
        FileErrors.OF_INPUT.run("write", file, () -> {
            put(bytes);
            journal.append(next);
        });
        last = next;
    }

    @Override
    public void complete() {
        if (places != null) {
            sort(places);
        }
        FileErrors.OF_INPUT.run("remove", journal.file(), journal::delete);
    }

    @Override
    public void close() {
        FileErrors.OF_INPUT.run("write", file, () -> {
            if (channel != null) {
                channel.close();
            }
        });
    }

    /** A crash leaves the file whole, in one order or the other. */
    private void sort(LongSupplier order) {
        try (OwnOrder rows = new OwnOrder(order)) {
            FileChannel unsorted = requireNonNull(channel).position(header.length);
            // Closing the parser would close the channel, and so end the lock.
            CSVParser parser = CSVFormat.RFC4180.parse(Channels.newReader(unsorted, UTF_8));
            parser.forEach(row -> rows.add(row.toList()));
            PrivateFiles.replace(file, out -> {
                out.write(header);
                rows.forEachText(text -> out.write(text.getBytes(UTF_8)));
            });
        } catch (IOException e) {
            throw InvalidInputException.cannot("sort", file, e);
        } catch (UncheckedIOException e) {
            throw InvalidInputException.cannot("sort", file, requireNonNull(e.getCause()));
        }
    }

    private void takeUp() {
        try {
            channel = lock();
            journal.read();
            requireUnchanged(Channels.newInputStream(channel));
            last = journal.marks().get(journal.marks().size() - 1);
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
        for (Journal.Mark mark : journal.marks()) {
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
