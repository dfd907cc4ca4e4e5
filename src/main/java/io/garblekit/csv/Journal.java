package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.garblekit.io.FileErrors;
import io.garblekit.io.PrivateFiles;
import io.garblekit.security.BannedException;
import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The record of an unfinished run: which inputs it is of, where each finished batch ends, and how the peer has behaved. Its
 * file lies beside the results, whose lock guards it. It is thread-safe.
 */
public final class Journal {
    private static final String TITLE = "garblekit results, format 2";

    /** Format 1 is format 2 without notes. */
    private static final Pattern KNOWN_TITLE = Pattern.compile("garblekit results, format [12]");

    private static final Pattern MARK = Pattern.compile("(\\d{1,18}) (\\d{1,18}) (\\d{1,10})");
    private static final Pattern NOTE = Pattern.compile("(?:access|run) [0-9a-f]{64}|hang-ups \\d{1,9}|cheating yes");
    private static final String ACCESS = "access";
    private static final String RUN = "run";
    private static final String HANG_UPS = "hang-ups";
    private static final String CHEATING = "cheating";
    private static final int SALT_BYTES = 16;

    /** A party writes one batch while it computes the next, so an honest peer's record lags by two at most. */
    private static final int BATCHES_REPEATED = 2;

    /** So many rows take so many bytes, of which those since the last mark have this CRC-32C. */
    record Mark(long rows, long bytes, long checksum) {
        String line() {
            return rows + " " + bytes + " " + checksum + "\n";
        }
    }

    private enum State {
        /** There is no file of this run, so notes wait in memory. */
        ABSENT,
        /** The file is an earlier run's, and may end in a torn line. */
        READ,
        WRITTEN
    }

    private final Path file;
    private final String subject;
    private final Map<String, String> notes = new TreeMap<>();
    private List<Mark> marks = List.of();
    private long start;
    private State state = State.ABSENT;

    /** {@code subject} stands for everything that the results depend on. */
    Journal(Path results, String subject) {
        this.file = fileBeside(results);
        this.subject = subject;
    }

    /** Returns the rows that an earlier run has finished. */
    public synchronized long finished() {
        return marks.isEmpty() ? 0 : marks.get(marks.size() - 1).rows();
    }

    /** Returns the fewest rows that an honest peer can have. All parties had those from which the last run went on. */
    public synchronized long earliestStart() {
        int mark = marks.size() - 1 - BATCHES_REPEATED;
        return Math.max(start, mark < 0 ? 0 : marks.get(mark).rows());
    }

    /** Returns whether there is an earlier run to go on with. */
    public synchronized boolean isResumed() {
        return state == State.READ;
    }

    /** Returns the id that the parties have given to the run; empty if there is none. */
    public synchronized String run() {
        return notes.getOrDefault(RUN, "");
    }

    /** It is written when the rows start. */
    public synchronized void setRun(String id) {
        notes.put(RUN, id);
    }

    /** Refuses a job whose parties give or get other values than in the earlier run. */
    public synchronized void requireAccess(String digest) {
        if (!notes.computeIfAbsent(ACCESS, unknown -> digest).equals(digest)) {
            throw otherSubject();
        }
    }

    public synchronized int hangUps() {
        return Integer.parseInt(notes.getOrDefault(HANG_UPS, "0"));
    }

    public synchronized void saveHangUps(int count) {
        saveNote(HANG_UPS, Integer.toString(count));
    }

    /** No run resumes from this record afterwards. */
    public synchronized void saveCheating() {
        saveNote(CHEATING, "yes");
    }

    static Path fileBeside(Path results) {
        return results.resolveSibling(results.getFileName() + ".resume");
    }

    Path file() {
        return file;
    }

    /** Returns the marks of the earlier run, until this one starts. */
    synchronized List<Mark> marks() {
        return marks;
    }

    boolean isOfSubject() throws IOException {
        return isOfSubject(lines());
    }

    /** A crash may have torn the last line, which then does not count. */
    synchronized void read() throws IOException {
        List<String> lines = lines();
        if (lines.size() < 5
                || !KNOWN_TITLE.matcher(lines.get(0)).matches()
                || !lines.get(2).matches("\\d{1,18}")) {
            throw new InvalidInputException(file + " is damaged, or from a newer garblekit");
        }
        if (!isOfSubject(lines)) {
            throw otherSubject();
        }
        start = Long.parseLong(lines.get(2));
        marks = new ArrayList<>();
        lines.subList(3, lines.size() - 1).forEach(this::readEntry);
        if (marks.isEmpty()) {
            throw damaged();
        }
        if (notes.containsKey(CHEATING)) {
            throw new BannedException(
                    "cannot resume: " + file + " records that a peer was caught cheating in this run");
        }
        state = State.READ;
    }

    /** A run starts at the last of the marks. */
    synchronized void startWith(List<Mark> kept) throws IOException {
        marks = kept;
        start = finished();
        rewrite();
    }

    synchronized void append(Mark mark) throws IOException {
        append(mark.line());
    }

    synchronized void delete() throws IOException {
        state = State.ABSENT;
        Files.deleteIfExists(file);
    }

    InvalidInputException otherSubject() {
        return new InvalidInputException(
                "cannot resume: the inputs, job, party, --pair-by, --batch or --bits are not those that " + file
                        + " was written for; put them back, or start afresh without --resume");
    }

    private InvalidInputException damaged() {
        return new InvalidInputException(file + " is damaged");
    }

    private List<String> lines() throws IOException {
        return List.of(Files.readString(file, ISO_8859_1).split("\n", -1));
    }

    private boolean isOfSubject(List<String> lines) {
        return lines.size() > 1 && lines.get(1).equals(sealed(lines.get(1).split(" ", -1)[0]));
    }

    private void readEntry(String line) {
        Matcher mark = MARK.matcher(line);
        if (mark.matches()) {
            marks.add(new Mark(
                    Long.parseLong(mark.group(1)), Long.parseLong(mark.group(2)), Long.parseLong(mark.group(3))));
        } else if (NOTE.matcher(line).matches()) {
            notes.put(line.substring(0, line.indexOf(' ')), line.substring(line.indexOf(' ') + 1));
        } else {
            throw damaged();
        }
    }

    private void saveNote(String name, String value) {
        notes.put(name, value);
        FileErrors.OF_INPUT.run("write", file, () -> {
            if (state == State.READ) {
                rewrite();
            } else if (state == State.WRITTEN) {
                append(name + " " + value + "\n");
            }
        });
    }

    private void rewrite() throws IOException {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        StringBuilder text =
                new StringBuilder(TITLE + "\n" + sealed(HexFormat.of().formatHex(salt)) + "\n" + start + "\n");
        notes.forEach((name, value) -> text.append(name + " " + value + "\n"));
        marks.forEach(mark -> text.append(mark.line()));
        PrivateFiles.replace(file, out -> out.write(text.toString().getBytes(US_ASCII)));
        state = State.WRITTEN;
    }

    private void append(String line) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.APPEND)) {
            Channels.newOutputStream(channel).write(line.getBytes(US_ASCII));
            channel.force(false);
        }
    }

    private String sealed(String salt) {
        return salt + " " + new Fingerprint().add(salt).add(subject).hex();
    }
}
