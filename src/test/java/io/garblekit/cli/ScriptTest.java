package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    private static final Path EXAMPLE = Path.of("examples", "running-total").toAbsolutePath();
    private static final String ADD = EXAMPLE.resolve("add.toml").toString();

    @TempDir
    Path folder;

    @Test
    void theExampleKeepsARunningTotal() {
        Ran ran = Ran.inProcess("script " + ADD + " " + EXAMPLE.resolve("steps.txt"));
        assertThat(ran.output().lines()).containsExactly("bob: greater = 0", "bob: greater = 1");
        assertThat(ran.err()).contains("independent");
    }

    @Test
    void eachPartyCanRunItsOwnScript() throws IOException {
        String steps = Files.readString(EXAMPLE.resolve("steps.txt"))
                .replace("compute ", "compute " + EXAMPLE + "/")
                .replace("build ", "build " + EXAMPLE + "/");
        String run = "script " + ADD + " --set transport=plaintext --set parties.alice.address=127.0.0.1:"
                + Fixtures.freePort() + " --party ";
        Path alices = Files.writeString(
                folder.resolve("alice"), steps.replace("b=500", "").replace(' ', '\u00a0'));
        Path bobs = Files.writeString(
                folder.resolve("bob"),
                "\ufeff" + steps.replaceAll("add.toml b=\\d+", "add.toml").replace("\n", "\r\n"));
        Both<Ran, Ran> both =
                Both.run(() -> Ran.inProcess(run + "alice " + alices), () -> Ran.inProcess(run + "bob " + bobs));
        assertThat(both.first().get().output()).isEmpty();
        assertThat(both.second().get().output().lines()).containsExactly("greater = 0", "greater = 1");
    }

    @Test
    void localReportsTheIndependentPhaseAndTakesHiddenState() {
        String job =
                "local --protocol lego --circuit auction:2:8 --set inputs.bid0=hidden:best --set inputs.bid1=alice --set outputs.price=hidden:best --input bid1=9 --executions 2 --json";
        Ran ran = Ran.inProcess(job);
        assertThat(ran.json().getAsJsonObject("phases").keySet())
                .containsExactly("setup", "independent", "offline", "online");
        assertThat(ran.at("executions")).isEqualTo("2");
        assertThat(ran.at("outputs.bob.winner")).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    stock 10                  | line 2: a line is
                    stock 1 x 1               | line 2: expected a whole number
                    compute absent.toml       | cannot read the job file
                    compute ADD               | the input b of alice is missing
                    compute ADD b=1 a=2       | nobody gives the input a
                    compute ADD 12345         | an input is NAME=VALUE
                    build YAO 1               | this connection's protocol
                    ' '                       | has no steps
                    """)
    void aBadScriptIsRefusedBeforeAnythingRuns(String line, String cause) throws IOException {
        String text = "# first\n"
                + line.replace("ADD", ADD)
                        .replace(
                                "YAO",
                                Path.of("configs", "aes-yao.toml")
                                        .toAbsolutePath()
                                        .toString());
        Ran.inProcess("script " + ADD + " " + Files.writeString(folder.resolve("script"), text))
                .assertFailed(2, cause);
    }

    @Test
    void benchReportsThePapersTables() {
        assertThat(Ran.inProcess("bench nst17-table-3 nst17-table-4 --runs 1 --warm-up 0 --executions 1 --json")
                        .json()
                        .getAsJsonObject("results")
                        .keySet())
                .contains("nst17-table-3, 500 commitments, decommit", "nst17-table-4, AES, N=1, online latency");
    }
}
