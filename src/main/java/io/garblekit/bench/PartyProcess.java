package io.garblekit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.garblekit.channel.Network;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.JvmMemory;
import io.garblekit.program.ExitStatus;
import io.garblekit.program.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The other end of {@link PartyProcesses}. It plays a part for each line that it reads, and so stays warm between runs. */
final class PartyProcess {
    /** The JVM itself may write to standard output too. */
    static final String OUTCOME = "outcome ";

    static final Gson JSON = new GsonBuilder()
            .registerTypeAdapter(Duration.class, (JsonSerializer<Duration>)
                    (time, type, context) -> new JsonPrimitive(time.toNanos()))
            .registerTypeAdapter(Duration.class, (JsonDeserializer<Duration>)
                    (json, type, context) -> Duration.ofNanos(json.getAsLong()))
            .create();

    record Order(String jobFile, List<String> overrides, PartyRun part) {}

    private PartyProcess() {}

    public static void main(String[] arguments) {
        Terminal terminal = Terminal.system();
        try (BufferedReader orders = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8))) {
            for (String line; (line = orders.readLine()) != null; ) {
                terminal.out().println(OUTCOME + JSON.toJson(play(JSON.fromJson(line, Order.class))));
                JvmMemory.collectGarbage();
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            System.exit(ExitStatus.report(terminal, e));
        }
    }

    private static PartyRun.Outcome play(Order order) {
        Settings settings = Settings.read(Path.of(order.jobFile())).withOverrides(order.overrides());
        try (Network network = new NetworkConfig(settings).start(order.part().party(), null)) {
            return order.part().play(settings, JobConfig.job(settings), network);
        }
    }
}
