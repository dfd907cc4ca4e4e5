package io.garblekit.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class DistributedFilesTest {
    private final SparkConf conf = new SparkConf(false)
            .set("spark.yarn.dist.files", "file:///jobs/job.toml,file:///keys/2027.crt#bob.crt,hdfs://name/bob.share");

    @Test
    void aDriverInClientModeReadsTheOriginalsOnItsMachine() {
        assertThat(DistributedFiles.placesUnderYarn("job.toml", conf)).containsExactly(Path.of("/jobs/job.toml"));
        assertThat(DistributedFiles.placesUnderYarn("bob.crt", conf)).containsExactly(Path.of("/keys/2027.crt"));
        assertThat(DistributedFiles.placesUnderYarn("bob.share", conf)).isEmpty();
    }

    @Test
    void aDriverInClusterModeReadsItsWorkingFolder() {
        conf.set("spark.submit.deployMode", "cluster");
        assertThat(DistributedFiles.placesUnderYarn("bob.share", conf))
                .containsExactly(Path.of("bob.share").toAbsolutePath());
        assertThat(DistributedFiles.placesUnderYarn("never-given", conf)).isEmpty();
    }
}
