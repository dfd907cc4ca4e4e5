package io.garblekit.bench;

import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** The runner in a process of its own, with this JVM's options, so that a benchmark can see all of its memory. */
final class ChildRunner implements AutoCloseable {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");
    private static final Pattern WRITTEN = Pattern.compile("wchar: (\\d+)");

    /** The native libraries that a process unpacks are smaller, so only the protocol's messages reach this. */
    static final int STREAMING_MEGABYTES = 20;

    private static final long POLL_MILLIS = 20;

    private final Process process;
    private final Path log;
    private final long start = System.nanoTime();
    private long peakBytes;
    private long nanosUntilStreaming;

    ChildRunner(List<String> arguments, Path log) throws IOException {
        if (Files.notExists(statusOf(ProcessHandle.current().pid()))) {
            throw new InvalidInputException("this benchmark needs Linux's /proc, to read a process's memory");
        }
        List<String> command = javaRunning("io.garblekit.cli.Main");
        command.addAll(arguments);
        this.log = log;
        this.process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Returns the command for another JVM like this one. */
    static List<String> javaRunning(String mainClass) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
        return command;
    }

    interface Measurement {
        Figures in(Path folder) throws IOException, InterruptedException;
    }

    /** Runs a measurement of child processes in a folder that is removed afterwards. */
    static Figures inScratchFolder(Measurement measurement) {
        try (TemporaryFolder scratch = TemporaryFolder.create()) {
            return measurement.in(scratch.path());
        } catch (IOException e) {
            throw new InvalidInputException("cannot run the benchmark's parties: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            throw PeerException.interrupted(e);
        }
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static void awaitSuccess(List<ChildRunner> children) throws IOException, InterruptedException {
        while (children.stream().anyMatch(child -> child.process.isAlive())) {
            children.forEach(ChildRunner::readFigures);
            Thread.sleep(POLL_MILLIS);
        }
        for (ChildRunner child : children) {
            if (child.process.exitValue() != 0) {
                throw new IOException(Files.readString(child.log).strip());
            }
        }
    }

    /** Returns the most that was resident: heap, off-heap memory and the JVM itself. */
    long peakBytes() {
        return peakBytes;
    }

    /** Returns 0 if it never sent that much. */
    double secondsUntilStreaming() {
        return nanosUntilStreaming / 1e9;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private void readFigures() {
        figureIn(statusOf(process.pid()), PEAK).ifPresent(kilobytes -> peakBytes = kilobytes * 1024);
        if (nanosUntilStreaming == 0
                && figureIn(statusOf(process.pid()).resolveSibling("io"), WRITTEN)
                                .orElse(0)
                        > STREAMING_MEGABYTES * 1_000_000L) {
            nanosUntilStreaming = System.nanoTime() - start;
        }
    }

    private static OptionalLong figureIn(Path file, Pattern line) {
        try {
            return line.matcher(Files.readString(file))
                    .results()
                    .mapToLong(found -> Long.parseLong(found.group(1)))
                    .findFirst();
        } catch (IOException justEnded) {
            return OptionalLong.empty();
        }
    }

    private static Path statusOf(long pid) {
        return Path.of("/proc", Long.toString(pid), "status");
    }
}
