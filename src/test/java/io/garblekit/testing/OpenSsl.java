package io.garblekit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes keys and certificates as an operator does, with the {@code openssl} command. */
public record OpenSsl(Path folder) {
    public static final String P256 = "EC -pkeyopt ec_paramgen_curve:P-256";

    /** The arguments are split at spaces. */
    public void run(String arguments) {
        Outcome.of(() -> {
                    Process process = new ProcessBuilder(("openssl " + arguments).split(" +"))
                            .directory(folder.toFile())
                            .redirectErrorStream(true)
                            .start();
                    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
                    return assertThat(process.waitFor()).as(printed).isZero();
                })
                .get();
    }

    /** Writes NAME.key and NAME.crt. */
    public void selfSigned(String name, String algorithm) {
        certify(name, algorithm, "");
    }

    /** Without an extension it makes an authority. */
    public void issue(String name, String authority, String... extensions) {
        String added = Stream.of(extensions).map(each -> " -addext " + each).collect(Collectors.joining());
        certify(
                name,
                P256,
                "-CA " + authority + ".crt -CAkey " + authority + ".key" + added
                        + " -addext basicConstraints=critical,CA:" + (extensions.length == 0 ? "TRUE" : "FALSE"));
    }

    /** Writes the files' texts one after another. */
    public Path join(String target, String... parts) {
        return Outcome.of(() -> {
                    StringBuilder text = new StringBuilder();
                    for (String part : parts) {
                        text.append(Files.readString(folder.resolve(part)));
                    }
                    return Files.writeString(folder.resolve(target), text);
                })
                .get();
    }

    private void certify(String name, String algorithm, String options) {
        run("genpkey -out " + name + ".key -algorithm " + algorithm);
        // An empty configuration keeps the system's default extensions out.
        join("empty.cnf");
        run("req -x509 -new -config empty.cnf -days 30 -subj /CN=" + name + " -key " + name + ".key -out " + name
                + ".crt " + options);
    }
}
