package io.garblekit.program;

import com.google.errorprone.annotations.FormatMethod;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/** The standard streams: results go to {@code out}, and everything else to {@code err}. */
public record Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean errIsTerminal) {

    /** Results are UTF-8 in every locale: cron's and a container's is ASCII, which would lose carried text. */
    public static Terminal system() {
        return new Terminal(
                System.in,
                new PrintWriter(System.out, true, StandardCharsets.UTF_8),
                new PrintWriter(System.err, true, Charset.defaultCharset()),
                standardErrorIsTerminal());
    }

    public void printJson(Map<String, ?> object) {
        out.println(new GsonBuilder().disableHtmlEscaping().create().toJson(object));
    }

    /** Numbers read the same in every locale. */
    @FormatMethod
    public static String format(String format, Object... arguments) {
        return String.format(Locale.ROOT, format, arguments);
    }

    public static String bytes(double count) {
        if (count < 1e3) {
            return format("%.0f B", count);
        } else if (count < 1e6) {
            return format("%.1f kB", count / 1e3);
        }
        return count < 1e9 ? format("%.2f MB", count / 1e6) : format("%.2f GB", count / 1e9);
    }

    /** Java can only tell whether standard input and output both are a terminal, so ask Linux where it can be asked. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean standardErrorIsTerminal() {
        try {
            String target = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
        } catch (IOException | UnsupportedOperationException notLinux) {
            return System.console() != null;
        }
    }
}
