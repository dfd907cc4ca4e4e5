package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.testing.Loopback;
import io.garblekit.testing.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries between real processes, under TLS. */
class QueryIT {
    @RegisterExtension
    final Processes processes = new Processes();

    @TempDir
    Path folder;

    @Test
    void aPreparedQueryRunsFromTheStoresAndGoesToWhomTheJobSays() throws IOException {
        Path spend = Path.of("examples/spend").toAbsolutePath();
        Ran.inProcess("init " + folder + " --circuit " + spend
                        + "/spend.sql --set outputs.result=alice --set tables.customers.rows=25 --set tables.purchases.rows=70 --port "
                        + Loopback.quietPort())
                .output();
        assertThat(both("preprocess", "--executions 1", "--executions 1").stream()
                        .map(Ran::output))
                .containsOnly("prepared = 1");

        String customers = "--table customers=" + spend + "/customers.csv";
        String purchases = "--table purchases=" + spend + "/purchases.csv";
        assertThat(both("run", customers, purchases).stream().map(Ran::output))
                .containsExactly("segment,orders,spend\ngold,19,5891.33\nsilver,15,3355.95", "");
        assertThat(both("run", customers, purchases).stream().map(Ran::status))
                .contains(5)
                .doesNotContain(0);
    }

    @Test
    void threeOwnersEachNameTheirTableAlike() throws IOException {
        Path salaries = Path.of("examples/salaries").toAbsolutePath();
        Ran.inProcess("init " + folder + " --circuit " + salaries
                        + "/salaries.sql --set outputs.result=public --set tables.south.staff.rows=15 --port "
                        + Loopback.quietPort())
                .output();
        List<Processes.Running> running = new ArrayList<>();
        for (String party : List.of("north", "south", "west")) {
            running.add(processes.launch(
                    "",
                    "run " + folder + "/job.toml --party " + party + " --table staff=" + salaries + "/" + party
                            + ".csv"));
        }
        assertThat(running)
                .allSatisfy(
                        party -> assertThat(Ran.of(party).output()).contains("engineer,12,67360.96,66913.75,6671.75"));
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"join", "scores"})
    void theBenchmarksCheckTheirResultsAndReportMemory(String name) throws IOException {
        assertThat(Ran.of(processes.launch("", "bench " + name + " --rows 300")).output())
                .containsPattern("bob's peak memory +[1-9]");
    }

    private List<Ran> both(String command, String alices, String bobs) throws IOException {
        List<Processes.Running> running = new ArrayList<>();
        for (String party : List.of("alice", "bob")) {
            running.add(processes.launch(
                    "",
                    command + " " + folder + "/job.toml --party " + party + " --store " + folder.resolve(party) + " "
                            + (running.isEmpty() ? alices : bobs)));
        }
        return running.stream().map(Ran::of).toList();
    }
}
