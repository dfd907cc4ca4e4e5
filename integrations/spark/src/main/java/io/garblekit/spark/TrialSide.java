package io.garblekit.spark;

import io.garblekit.config.ValueText;
import io.garblekit.security.GarblekitException;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import io.garblekit.store.StoreOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** One organisation of a trial: a driver, and a cluster with an executor process for each worker. */
final class TrialSide {
    private TrialSide() {}

    public static void main(String[] arguments) throws IOException {
        TrialOrder order = TrialOrder.read(Path.of(arguments[0]), TrialOrder.class);
        SparkSession spark = SparkSession.builder()
                .master("local-cluster[" + order.workers() + ",1," + order.megabytes() + "]")
                .config("spark.executor.memory", order.megabytes() + "m")
                .config("spark.plugins", GarblekitPlugin.class.getName())
                .config("spark.ui.enabled", false)
                // So the first job waits for all executors.
                .config("spark.scheduler.minRegisteredResourcesRatio", 1)
                .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "5min")
                .config("spark.cores.max", order.workers())
                .getOrCreate();
        StoreOptions options = StoreOptions.defaults().withAnchors(order.file("anchors"));
        try (Store store = Store.openOrCreate(
                Files.createTempDirectory(Path.of(order.folder()), "store"), StoreKey.random(), options)) {
            ClusterRun.Result result = runOf(order).run(spark, store);
            Map<String, String> outputs = new LinkedHashMap<>();
            result.outputs()
                    .ports()
                    .forEach(port -> outputs.put(
                            port.name(), ValueText.formatBits(result.outputs().bits(port.name()))));
            order.write("result", new TrialOrder.Result(outputs, result.report(), result.bytesByWorker()));
        } catch (GarblekitException e) {
            order.write("failure", TrialFailure.of(e));
        } finally {
            spark.stop();
        }
    }

    private static ClusterRun runOf(TrialOrder order) {
        ClusterRun.Builder builder =
                ClusterRun.builder(Path.of(order.folder(), "job.toml").toString(), order.party(), order.workers());
        order.inputs()
                .forEach(name -> builder.input(name, order.fileOfInput(name).toString()));
        if (!order.relays().isEmpty()) {
            builder.firstPort(order.firstPort())
                    .route(address -> new InetSocketAddress(
                            InetAddress.getLoopbackAddress(),
                            order.relays().get(address.getPort() - order.firstPort())));
        }
        return builder.build();
    }
}
