package io.garblekit.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.io.TempDir;

class PrivateFilesTest {
    @RepeatedTest(20)
    void ofSeveralCreatorsOneWinsAndItsTextStays(@TempDir Path folder) {
        Path file = folder.resolve("key");
        CyclicBarrier start = new CyclicBarrier(3);
        List<CompletableFuture<Outcome<String>>> creators = Stream.of("a", "b", "c")
                .map(text -> Outcome.start(() -> {
                    start.await();
                    PrivateFiles.create(file, text);
                    return text;
                }))
                .toList();
        List<Outcome<String>> outcomes =
                creators.stream().map(CompletableFuture::join).toList();
        assertThat(outcomes)
                .filteredOn(outcome -> outcome.failure() == null)
                .extracting(Outcome::value)
                .containsExactly(PrivateFiles.read(file, "the key"));
        assertThat(Fixtures.filesIn(folder, "")).containsExactly(file);
    }
}
