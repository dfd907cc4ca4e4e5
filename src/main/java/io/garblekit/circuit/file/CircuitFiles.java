package io.garblekit.circuit.file;

import io.garblekit.circuit.Circuit;
import io.garblekit.io.TextFiles;
import io.garblekit.security.InvalidInputException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** Reads a circuit file of any known format, gzipped or not. Its values are named in0, in1, … and out0, out1, …. */
public final class CircuitFiles {
    /** The most wires, and the most gates, that a file may declare. */
    static final int MAX_WIRES = 1 << 24;

    /** Bristol has at most three lines before its first gate. */
    private static final int LINES_TO_TELL = 4;

    private CircuitFiles() {}

    public static Circuit read(Path file) {
        return read(file, ReadOptions.defaults());
    }

    public static Circuit read(Path file, ReadOptions options) {
        try (InputStream bytes = Files.newInputStream(file)) {
            return read(bytes, file.toString(), options);
        } catch (IOException e) {
            throw InvalidInputException.cannot("read the circuit file", file, e);
        }
    }

    /** {@code source} names the stream in error messages. The caller closes it. */
    public static Circuit read(InputStream bytes, String source, ReadOptions options) throws IOException {
        InputStream in = new BufferedInputStream(bytes);
        in.mark(2);
        boolean gzipped = (in.read() | (in.read() << 8)) == GZIPInputStream.GZIP_MAGIC;
        in.reset();
        Lines lines = new Lines(TextFiles.open(gzipped ? new GZIPInputStream(in) : in), source);
        return isBristol(lines.peek(LINES_TO_TELL))
                ? new BristolReader(lines).read(options.format())
                : ScapiReader.read(lines, options);
    }

    /** Bristol names its gates, and SCAPI has only digits. Without any gate, the first line's two numbers decide. */
    private static boolean isBristol(List<Lines.Line> start) {
        if (start.size() < LINES_TO_TELL && (start.isEmpty() || isBareHeader(start))) {
            return true;
        }
        return start.stream()
                        .anyMatch(line -> line.words().size() > 3
                                && !Lines.isNumber(line.words().get(line.words().size() - 1)))
                || !start.get(0).words().stream().allMatch(Lines::isNumber);
    }

    private static boolean isBareHeader(List<Lines.Line> start) {
        List<String> sizes = start.get(0).words();
        return sizes.size() == 2
                && (sizes.get(0).equals("0")
                        || start.stream().allMatch(line -> line.words().size() <= 3));
    }
}
