package io.garblekit.spark;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/** The other side of a job: real `serve` processes on loopback. */
final class Organisation implements AutoCloseable {
    static final Path RUNNER = Path.of("target/garblekit-runner.jar").toAbsolutePath();

    private final Path folder;
    private final String name;
    private final List<Process> processes = new ArrayList<>();

    record Replica(Process process, int port, int monitor) {
        String address() {
            return "127.0.0.1:" + port;
        }

        long executions() throws IOException {
            URI metrics = URI.create("http://127.0.0.1:" + monitor + "/metrics");
            try (Scanner text = new Scanner(metrics.toURL().openStream(), "UTF-8")) {
                return text.findAll("(?m)^garblekit_server_executions_total\\S* (\\S+)")
                        .mapToLong(line -> (long) Double.parseDouble(line.group(1)))
                        .sum();
            }
        }
    }

    /** Writes the job, whose other party is bob. */
    Organisation(Path parent, String name, String flags) throws Exception {
        this.folder = parent.resolve(name);
        this.name = name;
        Path log = parent.resolve(name + ".log");
        Process init = launch(log, "init " + folder + " --parties " + name + ",bob " + flags);
        assertThat(init.waitFor()).as(Files.readString(log)).isZero();
    }

    String file(String fileName) {
        return folder.resolve(fileName).toString();
    }

    SecureTransform.Builder client() {
        return SecureTransform.builder(file("job.toml"), "bob");
    }

    Replica serve(String input) throws IOException {
        int port = freePort();
        int monitor = freePort();
        Path log = folder.resolve(port + ".log");
        Process process = launch(
                log,
                "serve %s --party %s --store %s --set parties.%s.bind=127.0.0.1:%d --monitor %d --input %s"
                        .formatted(file("job.toml"), name, file("store" + port), name, port, monitor, input));
        await().atMost(60, SECONDS)
                .untilAsserted(() -> assertThat(Files.readString(log)).contains("is serving"));
        return new Replica(process, port, monitor);
    }

    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private Process launch(Path log, String arguments) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-Xmx1g", "-jar", RUNNER.toString()));
        command.addAll(List.of(arguments.split(" ", -1)));
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        processes.add(process);
        return process;
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
