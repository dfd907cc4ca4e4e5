package io.garblekit.testing;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Real processes, of which none outlives its test. Use it with {@code @RegisterExtension}. */
public final class Processes implements AfterEachCallback {
    /** The tests' processes end too soon for the optimising compiler to pay. */
    public static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    private final List<Running> started = new ArrayList<>();

    public record Running(Process process, Path outFile, Path errFile) {
        public String out() {
            return Outcome.of(() -> Files.readString(outFile)).get();
        }

        public String err() {
            return Outcome.of(() -> Files.readString(errFile)).get();
        }

        public int status() {
            return process.onExit().join().exitValue();
        }

        /** SIGKILL. */
        public void kill() {
            process.destroyForcibly().onExit().join();
        }

        /** SIGTERM, and then the exit status. */
        public int terminate() {
            process.toHandle().destroy();
            return status();
        }

        public void type(String line) throws IOException {
            process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
        }
    }

    /** The packaged runner, through its launcher. The arguments are split at spaces. */
    public Running launch(String javaOptions, String arguments) throws IOException {
        return start(
                Map.of("JAVA_OPTS", QUICK_START + " " + javaOptions),
                List.of(("./garblekit " + arguments).split(" +")));
    }

    /** A small JVM that runs a class of the tests. */
    public Running startJava(List<String> javaOptions, Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(QUICK_START, "-XX:+UseSerialGC", "-Xmx256m"));
        command.addAll(javaOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return start(Map.of(), command);
    }

    public Running start(Map<String, String> environment, List<String> command) throws IOException {
        Path out = Files.createTempFile("out", "");
        Path err = Files.createTempFile("err", "");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().putAll(environment);
        // The JVM would announce these on standard error.
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Running running = new Running(builder.start(), out, err);
        started.add(running);
        return running;
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        for (Running running : started) {
            running.kill();
            Files.delete(running.outFile());
            Files.delete(running.errFile());
        }
    }
}
