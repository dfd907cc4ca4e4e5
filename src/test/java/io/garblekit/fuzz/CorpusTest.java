package io.garblekit.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the fuzzer's kept inputs. Those named {@code good-…} must be taken, and the others refused. */
class CorpusTest {
    static Stream<Arguments> inputs() {
        return Stream.of(Parser.values())
                .flatMap(parser ->
                        Fixtures.filesIn(parser.corpus(), "").stream().map(file -> Arguments.of(parser, file)));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("inputs")
    void anInputIsTakenOrProperlyRefused(Parser parser, Path input, @TempDir Path scratch) throws IOException {
        assertThat(parser.takes(Files.readAllBytes(input), scratch))
                .isEqualTo(input.getFileName().toString().startsWith("good-"));
    }
}
