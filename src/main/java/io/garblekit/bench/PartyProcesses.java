package io.garblekit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.concurrent.Resources;
import io.garblekit.config.Settings;
import io.garblekit.config.TrialFolder;
import io.garblekit.program.AllParties;
import io.garblekit.security.PeerException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM for each party of a benchmark. They start when first needed, and serve every run. */
public final class PartyProcesses implements AutoCloseable {
    /** Each order overrides the addresses, so this port is never used. */
    private static final int UNUSED_PORT = 1;

    private final List<Process> processes = new ArrayList<>();

    List<PartyRun.Outcome> play(Settings settings, List<PartyRun> parts, Relay relay) {
        try (TemporaryFolder scratch = TemporaryFolder.create()) {
            Path jobFile = TrialFolder.write(scratch.path(), settings, UNUSED_PORT);
            List<String> addresses = reserveAddresses(parts, relay);
            while (processes.size() < parts.size()) {
                processes.add(new ProcessBuilder(ChildRunner.javaRunning(PartyProcess.class.getName()))
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start());
            }
            return AllParties.run(
                    parts.size(),
                    role -> ask(
                            processes.get(role),
                            new PartyProcess.Order(jobFile.toString(), addresses, parts.get(role))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        // The handle leaves the process's output open, which another thread may be reading.
        processes.forEach(process -> process.toHandle().destroyForcibly());
    }

    /** Each party listens on a free port, and is dialled through the relay. */
    private static List<String> reserveAddresses(List<PartyRun> parts, Relay relay) throws IOException {
        List<String> overrides = new ArrayList<>();
        try (Resources held = new Resources()) {
            for (PartyRun part : parts) {
                ServerSocket free = held.add(new ServerSocket(0, 0, InetAddress.getLoopbackAddress()));
                InetSocketAddress own = new InetSocketAddress(free.getInetAddress(), free.getLocalPort());
                overrides.add("parties." + part.party() + ".bind=" + textOf(own));
                overrides.add("parties." + part.party() + ".address=" + textOf(relay.to(own)));
            }
        }
        return overrides;
    }

    private static String textOf(InetSocketAddress address) {
        return address.getHostString() + ":" + address.getPort();
    }

    private PartyRun.Outcome ask(Process process, PartyProcess.Order order) {
        try {
            BufferedWriter orders = process.outputWriter(UTF_8);
            orders.append(PartyProcess.JSON.toJson(order)).append('\n').flush();
            for (String line; (line = process.inputReader(UTF_8).readLine()) != null; ) {
                if (line.startsWith(PartyProcess.OUTCOME)) {
                    return PartyProcess.JSON.fromJson(
                            line.substring(PartyProcess.OUTCOME.length()), PartyRun.Outcome.class);
                }
            }
        } catch (IOException ended) {
            // It has said why on standard error, if it could.
        }
        close();
        throw new PeerException("the process of " + order.part().party() + " has ended");
    }
}
