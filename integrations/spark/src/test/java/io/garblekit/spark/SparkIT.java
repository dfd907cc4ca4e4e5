package io.garblekit.spark;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.garblekit.security.InvalidInputException;
import io.garblekit.spark.Organisation.Replica;
import io.garblekit.spark.Relay.Fault;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The bundle on a real Spark with two executor processes. Each test has a peer of its own, since bans last. */
@Timeout(600)
class SparkIT {
    private static final String THEIR_SHARE = "000102030405060708090a0b0c0d0e0f";
    private static final String OUR_SHARE = "f0e0d0c0b0a090807060504030201000";
    private static final String KEY = "f0e1d2c3b4a5968778695a4b3c2d1e0f";
    private static final String SPLIT_AES =
            "--circuit aes128-split --set inputs.key1=%s --set inputs.key2=bob --set inputs.block=bob";
    private static final int MAX_RETRIES = 2;

    private static SparkSession spark;

    private final List<AutoCloseable> started = new ArrayList<>();

    @TempDir
    Path folder;

    @BeforeAll
    static void startSpark() throws Exception {
        spark = SparkSession.builder()
                .master("local-cluster[2,1,1024]")
                .config("spark.jars", bundle().toString())
                .config("spark.plugins", GarblekitPlugin.class.getName())
                .config("spark.garblekit.maxRetries", MAX_RETRIES)
                // So every retry in these tests is our own.
                .config("spark.task.maxFailures", 1)
                .config("spark.ui.enabled", false)
                .config("spark.sql.warehouse.dir", "target/warehouse")
                .getOrCreate();
        await().atMost(120, SECONDS)
                .until(() -> spark.sparkContext().statusTracker().getExecutorInfos().length == 3);
    }

    @AfterAll
    static void stopSpark() {
        spark.stop();
    }

    @AfterEach
    void stopPeers() throws Exception {
        for (AutoCloseable part : started) {
            part.close();
        }
    }

    @Test
    void tokensEqualThePlainComputationThoughAReplicaIsKilledMidway() throws Exception {
        Organisation vault = splitAes("vault", "");
        Replica doomed = vault.serve("key1=" + THEIR_SHARE);
        Replica survivor = vault.serve("key1=" + THEIR_SHARE);
        int before = gauge("failures");
        Dataset<Row> tokens = tokens(vault, 768, 4, doomed.address(), survivor.address());

        CompletableFuture<List<Row>> rows = CompletableFuture.supplyAsync(tokens::collectAsList);
        await().atMost(120, SECONDS).until(() -> doomed.executions() >= 32);
        long doneByTheDoomed = doomed.executions();
        doomed.process().destroyForcibly();

        assertAreTokens(rows.join(), 768);
        assertThat(doneByTheDoomed).as("killed within its first partition").isLessThan(192);
        assertThat(survivor.executions()).isGreaterThan(3 * 192);
        assertThat(gauge("failures") - before).isLessThanOrEqualTo(1);
    }

    @Test
    void aReplicaWithoutBudgetIsPassedOverOnceItHasRefused() throws Exception {
        Organisation frugal = splitAes("frugal", "--protocol yao");
        Replica spent = frugal.serve("key1=" + THEIR_SHARE + " --budget 1");
        Replica rich = frugal.serve("key1=" + THEIR_SHARE);
        int before = gauge("failures");

        assertAreTokens(tokens(frugal, 48, 12, spent.address(), rich.address()).collectAsList(), 48);
        assertThat(gauge("failures") - before).isBetween(1, 2);
    }

    @Test
    void aRetriedBatchIsCountedAndSendsNothingThatItSentBefore() throws Exception {
        Organisation flaky = splitAes("flaky", "--set transport=plaintext");
        Relay relay = closing(new Relay(flaky.serve("key1=" + THEIR_SHARE), i -> i == 0 ? Fault.HANG_UP : Fault.NONE));
        int before = gauge("failures");

        assertAreTokens(tokens(flaky, 8, 1, relay.address()).collectAsList(), 8);

        assertThat(gauge("failures") - before).isOne();
        assertThat(relay.heard).hasSize(2);
        Set<ByteBuffer> first = randomLookingStretches(relay.heard.get(0).toByteArray());
        assertThat(first).hasSizeGreaterThan(1000);
        first.retainAll(randomLookingStretches(relay.heard.get(1).toByteArray()));
        assertThat(first).isEmpty();
    }

    @Test
    void aPeerThatKeepsHangingUpGetsOnlyAFewTries() throws Exception {
        Organisation quitter = splitAes("quitter", "");
        Relay relay = closing(new Relay(quitter.serve("key1=" + THEIR_SHARE), i -> Fault.HANG_UP));
        for (int action = 0; action < 2; action++) {
            assertThatThrownBy(tokens(quitter, 8, 1, relay.address())::collectAsList)
                    .hasMessageContaining("quitter has failed more than 2 times");
            assertThat(relay.heard).hasSize(1 + MAX_RETRIES);
        }
    }

    @Test
    void cheatingFailsTheJobAndNoReplicaIsDialledAgain() throws Exception {
        Organisation liar = splitAes("liar", "--set transport=plaintext");
        Replica replica = liar.serve("key1=" + THEIR_SHARE);
        Relay cheating = closing(new Relay(replica, i -> Fault.CORRUPT));
        Relay honest = closing(new Relay(replica, i -> Fault.NONE));

        assertThatThrownBy(tokens(liar, 8, 1, cheating.address(), honest.address())::collectAsList)
                .hasMessageContaining("liar was caught cheating");
        assertThatThrownBy(tokens(liar, 8, 2, honest.address())::collectAsList)
                .hasMessageContaining("liar was caught cheating");

        assertThat(cheating.heard).hasSize(1);
        assertThat(honest.heard).isEmpty();
        assertThat(gauge("cheaters")).isOne();
    }

    /** The circuit adds the replica's 0 to the wires, so each value comes back as it went. */
    @Test
    void decimalsFloatsDatesTextAndArraysWork() throws Exception {
        List<List<String>> cases = List.of(
                List.of("decimal(9,2)?", "32", "cast(if(id = 0, null, -52000.50) as decimal(9,2))"),
                List.of("float64", "64", "cast(id as double) / 3"),
                List.of("date", "22", "date_add(date'2019-04-01', cast(id as int))"),
                List.of("text(4)[2]", "128", "array('rent', concat('é', id))"));
        for (List<String> each : cases) {
            Organisation other = closing(new Organisation(
                    folder,
                    "typed" + each.get(1),
                    "--protocol yao --circuit adder:" + each.get(1) + " --set values.b.type=" + each.get(0)
                            + " --set values.sum.type=" + each.get(0)));
            SecureTransform same = other.client()
                    .replicas(other.serve("a=0").address())
                    .input("b", col("given"))
                    .batch(2)
                    .build();
            List<Row> rows = same.apply(spark.range(0, 2, 1, 1).selectExpr(each.get(2) + " as given"))
                    .collectAsList();
            assertThat(rows)
                    .as(each.get(0))
                    .hasSize(2)
                    .allSatisfy(row -> assertThat(row.get(1)).isEqualTo(row.get(0)));
        }
    }

    @Test
    void numbersOfEveryTypeAndNullsWork() throws Exception {
        Organisation bank = closing(new Organisation(folder, "bank", "--protocol authenticated --circuit adder:64"));
        String replica = bank.serve("a=0xffffffffffffff00").address();
        Dataset<Row> numbers = spark.range(0, 6, 1, 1).selectExpr("nullif(id, 3) as n", "array(id) as carried");
        for (String type : List.of("tinyint", "int", "bigint", "decimal(20,0)", "string", "boolean")) {
            SecureTransform add = bank.client()
                    .replicas(replica)
                    .input("b", col("n").cast(type))
                    .batch(4)
                    .build();
            List<Row> rows = add.apply(numbers).collectAsList();
            assertThat(rows).hasSize(6);
            for (int n = 0; n < 6; n++) {
                BigDecimal b = BigDecimal.valueOf(type.equals("boolean") ? Math.min(n, 1) : n);
                BigDecimal sum = n == 3 ? null : new BigDecimal("18446744073709551360").add(b);
                assertThat(rows.get(n).<BigDecimal>getAs("sum")).as(type).isEqualTo(sum);
                assertThat(rows.get(n).getList(1)).containsExactly((long) n);
            }
        }
    }

    @Test
    void aSlowSourceOutlastsTheReplicasTimeoutWithoutARetry() throws Exception {
        Organisation hasty =
                closing(new Organisation(folder, "hasty", "--protocol yao --circuit compare:8 --set timeout=5s"));
        Relay relay = closing(new Relay(hasty.serve("a=1"), i -> Fault.NONE));
        int before = gauge("failures");
        Dataset<Row> slow = spark.range(0, 2, 1, 1)
                .selectExpr("id", "java_method('java.lang.Thread', 'sleep', id * 7000) as pause");
        SecureTransform compare = hasty.client()
                .replicas(relay.address())
                .input("b", col("id"))
                .batch(1)
                .build();

        assertThat(compare.apply(slow).collectAsList())
                .extracting(row -> row.<Long>getAs("greater"))
                .containsExactly(1L, 0L);
        assertThat(relay.heard).hasSize(2);
        assertThat(gauge("failures")).isEqualTo(before);
    }

    @Test
    void wrongInputsAreRefusedWithTheirCauseAndNeverQuoted() throws Exception {
        Organisation idle = closing(new Organisation(folder, "idle", "--circuit compare:8"));
        Dataset<Row> rows = spark.range(0, 3, 1, 1).toDF();
        String replica = idle.serve("a=1").address();
        SecureTransform.Builder builder = idle.client();
        assertThatThrownBy(() -> builder.fixedInput("b", OUR_SHARE)).hasMessageContaining("not the secret");
        assertThatThrownBy(() -> builder.keyFile(Files.readString(Path.of(idle.file("bob.key")))))
                .hasMessageContaining("not the secret");
        assertThatThrownBy(builder::build).hasMessageContaining("at least one replica of idle");
        assertThatThrownBy(builder.replicas(replica)::build).hasMessageContaining("inputs of bob are [b]");
        SecureTransform ofFloats = builder.input("b", lit(1.5)).build();
        assertThatThrownBy(() -> ofFloats.apply(rows))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("b is of type double");

        SecureTransform tooLarge =
                idle.client().replicas(replica).input("b", expr("id * 987654")).build();
        assertThatThrownBy(() -> tooLarge.apply(rows.withColumn("GREATER", lit(0))))
                .hasMessageContaining("rename the one that is there");
        assertThatThrownBy(tooLarge.apply(rows)::collectAsList)
                .hasMessageContainingAll("row 2 of partition 0", "does not fit in its 8 bits")
                .hasMessageNotContaining("987654");
    }

    @Test
    void aJobThatGivesTheReplicasAnOutputIsRefused() throws Exception {
        Organisation curious = splitAes("curious", "--set outputs.ciphertext=public");
        assertThatThrownBy(() -> curious.client().replicas("127.0.0.1:1").build())
                .hasMessageContaining("gives an output to curious");
    }

    @Test
    void aDriverThatTheClusterWouldRestartIsRefusedBeforeAnyTask() throws Exception {
        Organisation vault = splitAes("supervised", "");
        spark.sparkContext().conf().set("spark.driver.supervise", "true");
        closing(() -> spark.sparkContext().conf().remove("spark.driver.supervise"));
        assertThatThrownBy(() -> tokens(vault, 8, 1, "127.0.0.1:1")).hasMessageContaining("without --supervise");
    }

    @Test
    void theDriverFindsAFileThatOnlyYarnWasGiven() throws Exception {
        Path job = Files.writeString(folder.resolve("only for yarn.toml"), "");
        SparkEnv.get().conf().set("spark.yarn.dist.files", job.toUri().toString());
        try {
            assertThat(DistributedFiles.locate("only for yarn.toml")).isEqualTo(job);
        } finally {
            SparkEnv.get().conf().remove("spark.yarn.dist.files");
        }
    }

    static Path bundle() throws Exception {
        return Path.of(SecureTransform.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    }

    private Organisation splitAes(String name, String flags) throws Exception {
        Organisation peer = closing(new Organisation(folder, name, (SPLIT_AES.formatted(name) + " " + flags).strip()));
        Files.writeString(Path.of(peer.file("share.hex")), OUR_SHARE + "\n");
        return peer;
    }

    private static Dataset<Row> tokens(Organisation peer, int rows, int partitions, String... replicas) {
        return peer.client()
                .replicas(replicas)
                .input("block", expr("unhex(lpad(hex(id), 32, '0'))"))
                .fixedInput("key2", peer.file("share.hex"))
                .batch(32)
                .build()
                .apply(spark.range(0, rows, 1, partitions).toDF());
    }

    private static void assertAreTokens(List<Row> rows, int count) throws Exception {
        Cipher aes = Cipher.getInstance("AES/ECB/NoPadding");
        aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(HexFormat.of().parseHex(KEY), "AES"));
        assertThat(rows.stream().map(row -> row.getLong(0)))
                .containsExactlyElementsOf(LongStream.range(0, count).boxed().toList());
        for (Row row : rows) {
            byte[] block = ByteBuffer.allocate(16).putLong(8, row.getLong(0)).array();
            assertThat(row.<byte[]>getAs("ciphertext")).isEqualTo(aes.doFinal(block));
        }
    }

    /** Every 32 bytes with too many high bits to be framing or text. */
    private static Set<ByteBuffer> randomLookingStretches(byte[] bytes) {
        Set<ByteBuffer> stretches = new HashSet<>();
        for (int at = 0; at + 32 <= bytes.length; at++) {
            if (IntStream.range(at, at + 32).filter(i -> bytes[i] < 0).count() >= 12) {
                stretches.add(ByteBuffer.wrap(bytes, at, 32));
            }
        }
        return stretches;
    }

    private static int gauge(String name) {
        return ((Number) SparkEnv.get()
                        .metricsSystem()
                        .getSourcesByName("plugin." + GarblekitPlugin.class.getName())
                        .head()
                        .metricRegistry()
                        .getGauges()
                        .get(name)
                        .getValue())
                .intValue();
    }

    private <T extends AutoCloseable> T closing(T part) {
        started.add(part);
        return part;
    }
}
