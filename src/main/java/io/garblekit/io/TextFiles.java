package io.garblekit.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.security.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads text as editors save it: UTF-8, with or without a byte-order mark, or UTF-16 with one. */
public final class TextFiles {
    private TextFiles() {}

    public static Reader open(InputStream bytes) throws IOException {
        return XmlStreamReader.builder().setInputStream(bytes).setCharset(UTF_8).get();
    }

    /** Returns all of a short file. {@code what} names it in an error, such as "the job file". */
    public static String read(Path file, String what, int maxBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, maxBytes);
        } catch (IOException e) {
            throw InvalidInputException.cannot("read " + what, file, e);
        }
    }

    public static String read(InputStream bytes, int maxBytes) throws IOException {
        byte[] content = bytes.readNBytes(maxBytes + 1);
        if (content.length > maxBytes) {
            throw new IOException("it is larger than " + maxBytes + " bytes");
        }
        return IOUtils.toString(open(new ByteArrayInputStream(content)));
    }
}
