package io.garblekit.circuit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.annotation.Internal;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Opens text as editors save it: UTF-8, with or without a byte-order mark, or UTF-16 with one. */
@Internal
public final class TextFiles {
    private TextFiles() {}

    public static Reader open(InputStream bytes) throws IOException {
        return open(bytes, UTF_8, CodingErrorAction.REPLACE);
    }

    /** {@code unmarked} is for a text without a byte-order mark. */
    public static Reader open(InputStream bytes, Charset unmarked, CodingErrorAction onError) throws IOException {
        InputStream in = new BufferedInputStream(bytes);
        in.mark(3);
        String start = HexFormat.of().formatHex(in.readNBytes(3));
        if (!start.equals("efbbbf")) {
            in.reset();
        }
        boolean wide = start.startsWith("fffe") || start.startsWith("feff");
        Charset narrow = start.equals("efbbbf") ? UTF_8 : unmarked;
        return new InputStreamReader(
                in,
                (wide ? StandardCharsets.UTF_16 : narrow)
                        .newDecoder()
                        .onMalformedInput(onError)
                        .onUnmappableCharacter(onError));
    }

    /** All of a text that is expected to be short. */
    public static String read(InputStream bytes, int maxBytes) throws IOException {
        byte[] content = bytes.readNBytes(maxBytes + 1);
        if (content.length > maxBytes) {
            throw new IOException("it is larger than " + maxBytes + " bytes");
        }
        StringWriter text = new StringWriter();
        open(new ByteArrayInputStream(content)).transferTo(text);
        return text.toString();
    }
}
