package io.garblekit.spark;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.garblekit.Report;
import io.garblekit.io.FileErrors;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What one side of a trial is to do. Its files are in the folder, and its process leaves a {@link Result} or a {@link TrialFailure} there.
 *
 * @param relays the ports on loopback to dial for the peer's workers, in order, or none to dial them directly
 */
record TrialOrder(
        String folder,
        String party,
        int workers,
        int megabytes,
        List<String> inputs,
        int firstPort,
        List<Integer> relays) {
    private static final Gson JSON = new GsonBuilder()
            .registerTypeAdapter(Duration.class, (JsonSerializer<Duration>)
                    (time, type, context) -> new JsonPrimitive(time.toNanos()))
            .registerTypeAdapter(Duration.class, (JsonDeserializer<Duration>)
                    (nanos, type, context) -> Duration.ofNanos(nanos.getAsLong()))
            .create();

    /** {@code outputs} has each value as bits. */
    record Result(Map<String, String> outputs, Report report, List<Long> bytesByWorker) {}

    /** Starts a driver with its own cluster. {@code bundle} is the jar for Spark, and {@code $SPARK_HOME/jars} has Spark's own. */
    Process start(Path bundle) throws IOException {
        // An earlier start's failure would hide this one's result.
        Files.deleteIfExists(file("failure"));
        write("order", this);
        String classPath =
                bundle + File.pathSeparator + Path.of(System.getenv("SPARK_HOME"), "jars") + File.separator + "*";
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                        "-Dspark.jars=" + bundle,
                        "-cp",
                        classPath,
                        "io.garblekit.spark.TrialSide",
                        file("order").toString())
                .redirectErrorStream(true)
                .redirectOutput(file("log").toFile())
                .start();
    }

    /** Returns the result of a process that has ended, or throws its failure. */
    Result result() {
        if (Files.exists(file("failure"))) {
            throw read(file("failure"), TrialFailure.class).toException();
        }
        if (!Files.exists(file("result"))) {
            throw new IllegalStateException(party + "'s driver ended without a result: "
                    + FileErrors.OF_INPUT.get(
                            "read",
                            file("log"),
                            () -> Files.readString(file("log")).lines().reduce("", (earlier, last) -> last)));
        }
        return read(file("result"), Result.class);
    }

    Path file(String suffix) {
        return Path.of(folder, party + "." + suffix);
    }

    Path fileOfInput(String name) {
        return file(name + ".input");
    }

    void write(String suffix, Record value) throws IOException {
        Files.writeString(file(suffix), JSON.toJson(value));
    }

    static <T extends Record> T read(Path file, Class<T> type) {
        return JSON.fromJson(FileErrors.OF_INPUT.get("read", file, () -> Files.readString(file)), type);
    }
}
