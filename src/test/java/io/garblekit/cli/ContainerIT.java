package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Http;
import io.garblekit.testing.Loopback;
import io.garblekit.testing.OpenSsl;
import io.garblekit.testing.Processes;
import io.garblekit.testing.Promtool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** Runs the Dockerfile's entry point as the Kubernetes example does, with a folder in place of the container and loopback in place of its network. */
class ContainerIT {
    @TempDir
    Path root;

    @RegisterExtension
    final Processes processes = new Processes();

    private final Loopback ports = Loopback.of(List.of("garblekit", "monitor"));
    private final int monitor = ports.ports().get(1);

    @Test
    void itServesPassesItsProbesDrainsAndStartsAgain() throws IOException {
        List<JsonObject> manifests = manifestsIn("server.yaml");
        JsonObject container = containerOf(manifests);
        Path job = mountFiles(
                manifests.get(0).getAsJsonObject("data").get("job.toml").getAsString());
        Ran.of(startContainer(containerOf(manifestsIn("store.yaml")).getAsJsonArray("args")))
                .output();

        for (int start = 1; start <= 2; start++) {
            Processes.Running server = startContainer(container.getAsJsonArray("args"));
            for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                String path = container
                        .getAsJsonObject(probe)
                        .getAsJsonObject("httpGet")
                        .get("path")
                        .getAsString();
                Fixtures.soon()
                        .failFast(() -> assertThat(server.process().isAlive())
                                .as(server.err())
                                .isTrue())
                        .ignoreExceptions()
                        .until(() -> Http.get(monitor, path).statusCode() == 200);
            }
            assertThat(Ran.of(runTheShop(job)).output()).isEqualTo("ciphertext = " + Fixtures.CIPHERTEXT);
            String metrics = Http.get(monitor, "/metrics").body();
            assertThat(metrics)
                    .contains(
                            "garblekit_server_latency_seconds_count{peer=\"shop\"} 1",
                            "garblekit_certificate_expiry_seconds{party=\"bank\"}");
            assertThat(server.terminate()).as(server.err()).isZero();
            if (start == 2) {
                Promtool.assertAccepts(metrics);
            }
        }
    }

    private List<JsonObject> manifestsIn(String file) throws IOException {
        List<JsonObject> manifests = new ArrayList<>();
        new Yaml()
                .loadAll(inFolder(Path.of("examples/kubernetes", file)))
                .forEach(each -> manifests.add(new Gson().toJsonTree(each).getAsJsonObject()));
        return manifests;
    }

    private static JsonObject containerOf(List<JsonObject> manifests) {
        return manifests
                .get(manifests.size() - 1)
                .getAsJsonObject("spec")
                .getAsJsonObject("template")
                .getAsJsonObject("spec")
                .getAsJsonArray("containers")
                .get(0)
                .getAsJsonObject();
    }

    /** Returns the job file. The shop's key is encrypted. */
    private Path mountFiles(String job) throws IOException {
        for (String mount : List.of("job", "tls", "peers", "secrets")) {
            Files.createDirectories(root.resolve("etc/garblekit").resolve(mount));
        }
        OpenSsl openssl = new OpenSsl(root);
        openssl.selfSigned("bank", OpenSsl.P256);
        openssl.selfSigned("authority", OpenSsl.P256);
        openssl.issue("shop", "authority", "subjectAltName=DNS:shop.example.com");
        openssl.run("pkcs12 -export -inkey shop.key -in shop.crt -out shop.p12 -passout pass:sesame");
        openssl.join("etc/garblekit/tls/tls.key", "bank.key");
        openssl.join("etc/garblekit/tls/tls.crt", "bank.crt");
        openssl.join("etc/garblekit/peers/shop-authority.crt", "authority.crt");
        openssl.run("rand -hex -out etc/garblekit/secrets/store-key 32");
        Files.writeString(root.resolve("etc/garblekit/secrets/aes-key"), Fixtures.KEY);
        return Files.writeString(root.resolve("etc/garblekit/job/job.toml"), job);
    }

    private Processes.Running startContainer(JsonArray arguments) throws IOException {
        String dockerfile = inFolder(Path.of("Dockerfile")).replace("/opt/garblekit", "target");
        List<String> command =
                new ArrayList<>(List.of(new Gson().fromJson(instruction("ENTRYPOINT", dockerfile), String[].class)));
        arguments.forEach(argument -> command.add(argument.getAsString()));
        Map<String, String> environment = Stream.of(
                        instruction("ENV", dockerfile).split(" ", -1))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        return processes.start(environment, command);
    }

    private Processes.Running runTheShop(Path job) throws IOException {
        return processes.start(
                Map.of("GARBLEKIT_KEY_PASSWORD", "sesame", "JAVA_OPTS", Processes.QUICK_START),
                List.of(
                        "./garblekit",
                        "run",
                        job.toString(),
                        "--party=shop",
                        "--key=" + root.resolve("shop.p12"),
                        "--input=block=" + Fixtures.BLOCK));
    }

    private String inFolder(Path file) throws IOException {
        return Files.readString(file)
                .replaceAll("/(etc|var/lib)/garblekit", root + "$0")
                .replaceAll(
                        "(0.0.0.0|bank.example.com):7400",
                        "127.0.0.1:" + ports.ports().get(0))
                .replace("0.0.0.0:9400", "127.0.0.1:" + monitor);
    }

    private static String instruction(String name, String dockerfile) {
        return dockerfile
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .findFirst()
                .orElseThrow()
                .substring(name.length() + 1);
    }
}
