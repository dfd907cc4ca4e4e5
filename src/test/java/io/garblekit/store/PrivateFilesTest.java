package io.garblekit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.io.PrivateFiles;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Outcome;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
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

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFolderThatCannotBeSyncedIsToleratedAndAMissingOneIsNot() {
        assertThatThrownBy(() -> {
                    try (FileChannel proc = FileChannel.open(Path.of("/proc"))) {
                        proc.force(true);
                    }
                })
                .isInstanceOf(IOException.class);
        assertThatCode(() -> PrivateFiles.syncFolderOf(Path.of("/proc/version")))
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> PrivateFiles.syncFolderOf(Path.of("/proc/missing/file")))
                .isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void replacingLeavesNoOldTextUnderTheNameThatACrashLeft(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("share");
        PrivateFiles.create(file, "old");
        Files.createLink(folder.resolve("share." + UUID.randomUUID() + ".partial"), file);
        Path anothers = Files.createFile(folder.resolve("share.2." + UUID.randomUUID() + ".partial"));
        PrivateFiles.replace(file, "new");
        assertThat(Fixtures.filesIn(folder, "")).containsExactlyInAnyOrder(file, anothers);
        assertThat(file).hasContent("new");
    }
}
