package io.garblekit.bench;

import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The runner in a process of its own, with this JVM's options, so that a benchmark can see all of its memory. */
final class ChildRunner implements AutoCloseable {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");
    private static final long POLL_MILLIS = 20;

    private final Process process;
    private final Path log;
    private long peakBytes;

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

    static void awaitSuccess(List<ChildRunner> children) throws IOException, InterruptedException {
        while (children.stream().anyMatch(child -> child.process.isAlive())) {
            children.forEach(ChildRunner::readPeak);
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

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private void readPeak() {
        String status;
        try {
            status = Files.readString(statusOf(process.pid()));
        } catch (IOException justEnded) {
            return;
        }
        Matcher peak = PEAK.matcher(status);
        if (peak.find()) {
            peakBytes = Long.parseLong(peak.group(1)) * 1024;
        }
    }

    private static Path statusOf(long pid) {
        return Path.of("/proc", Long.toString(pid), "status");
    }
}
