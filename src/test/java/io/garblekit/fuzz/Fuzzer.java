package io.garblekit.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** Jazzer's entry point, for {@code mvn -Pfuzz}. */
public final class Fuzzer {
    private static final Parser PARSER =
            Parser.valueOf(System.getProperty("fuzz.parser").toUpperCase(Locale.ROOT));
    private static final Path SCRATCH = Path.of(System.getProperty("fuzz.scratch"));

    private Fuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        PARSER.takes(input, SCRATCH);
    }
}
