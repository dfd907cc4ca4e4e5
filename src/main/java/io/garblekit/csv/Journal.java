package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.garblekit.security.InvalidInputException;
import io.garblekit.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The file beside unfinished results that says which inputs they are of, and where each finished batch ends. */
final class Journal {
    private static final String TITLE = "garblekit results, format 1";
    private static final Pattern MARK = Pattern.compile("(\\d{1,18}) (\\d{1,18}) (\\d{1,10})");
    private static final int SALT_BYTES = 16;

    /** So many rows take so many bytes, of which those since the last mark have this CRC-32C. */
    record Mark(long rows, long bytes, long checksum) {
        String line() {
            return rows + " " + bytes + " " + checksum + "\n";
        }
    }

    /** {@code start} is the row count from which the last run went on. */
    record Entries(long start, List<Mark> marks) {}

    private final Path file;
    private final String subject;

    /** {@code subject} stands for everything that the results depend on. */
    Journal(Path results, String subject) {
        this.file = results.resolveSibling(results.getFileName() + ".resume");
        this.subject = subject;
    }

    Path file() {
        return file;
    }

    /** A crash may have torn the last line, which then does not count. */
    Entries read() throws IOException {
        List<String> lines = List.of(Files.readString(file, ISO_8859_1).split("\n", -1));
        if (lines.size() < 5 || !lines.get(0).equals(TITLE) || !lines.get(2).matches("\\d{1,18}")) {
            throw new InvalidInputException(file + " is damaged, or from a newer garblekit");
        }
        if (!lines.get(1).equals(sealed(lines.get(1).split(" ", -1)[0]))) {
            throw new InvalidInputException(
                    "cannot resume: the inputs, job, party, --batch or --bits are not those that " + file
                            + " was written for");
        }
        List<Mark> marks = new ArrayList<>();
        for (String line : lines.subList(3, lines.size() - 1)) {
            Matcher fields = MARK.matcher(line);
            if (!fields.matches()) {
                throw new InvalidInputException(file + " is damaged");
            }
            marks.add(new Mark(
                    Long.parseLong(fields.group(1)), Long.parseLong(fields.group(2)), Long.parseLong(fields.group(3))));
        }
        return new Entries(Long.parseLong(lines.get(2)), marks);
    }

    /** A run starts at the last of the marks. */
    void replaceWith(List<Mark> marks) throws IOException {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        String text = TITLE + "\n" + sealed(HexFormat.of().formatHex(salt)) + "\n"
                + marks.get(marks.size() - 1).rows() + "\n"
                + marks.stream().map(Mark::line).collect(Collectors.joining());
        PrivateFiles.replace(file, out -> out.write(text.getBytes(US_ASCII)));
    }

    void append(Mark mark) throws IOException {
        Files.writeString(file, mark.line(), StandardOpenOption.APPEND, StandardOpenOption.DSYNC);
    }

    private String sealed(String salt) {
        return salt + " " + new Fingerprint().add(salt).add(subject).hex();
    }
}
