package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.engine.handshake.RowClaim;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Loopback;
import io.garblekit.testing.Wiretap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A job between Alice and Bob, a file for each, and ways to run them over real sockets. */
abstract class RowRuns {
    static final int ROWS = 50;
    static final String BOB = "--inputs DIR/b.csv --outputs DIR/bob.csv --batch 8";
    static final String ALICE = "--inputs DIR/a.csv --outputs DIR/alice.csv --batch 8";

    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        init("--protocol yao --circuit adder:16");
        Files.writeString(folder.resolve("a.csv"), table("a", ROWS, row -> "" + 100 * row));
        Files.writeString(folder.resolve("b.csv"), table("id,b", ROWS, row -> "r" + row + "," + row));
    }

    /** Of a party that has no file of inputs, and knows no earlier run. */
    static RowClaim claim(long least, long most) {
        return new RowClaim(ROWS, 8, 8, least, most, RowClaim.Pairing.NO_FILE, "");
    }

    static void computeBatches(Party alice, int batches) {
        for (int first = 0; first < 8 * batches; first += 8) {
            alice.computeAll(IntStream.range(first, first + 8)
                    .mapToObj(row -> Values.of("a", 100L * row))
                    .toList());
        }
    }

    /** Bob is the runner, and Alice does as she likes. */
    Both<Ran, Object> withAlice(String bob, RowClaim claim, Consumer<Party> conduct) {
        return Both.run(
                () -> command("run DIR/job.toml --party bob " + bob),
                () -> play("alice", claim, new Wiretap(), conduct));
    }

    /** Plays a party through the library, which sends what the tap makes of its messages. */
    Object play(String name, RowClaim claim, Wiretap tap, Consumer<Party> conduct) {
        Settings settings = Settings.read(folder.resolve("job.toml"));
        try (Network network = tap.on(new NetworkConfig(settings).start(name, null));
                Party party = JobConfig.job(settings)
                        .join(name, network, PartyOptions.defaults().withRows(claim))) {
            conduct.accept(party);
            return party;
        }
    }

    void init(String flags) throws IOException {
        for (Path earlier : Fixtures.filesIn(folder, "")) {
            if (!earlier.getFileName().toString().contains(".csv")) {
                Files.delete(earlier);
            }
        }
        command("init DIR --set transport=plaintext --port " + Loopback.quietPort() + " " + flags)
                .output();
    }

    /** Slashes stand for the ends of lines. */
    void write(String file, String lines) throws IOException {
        Files.writeString(folder.resolve(file), lines.replace('/', '\n'));
    }

    /** Returns Alice's. */
    Ran succeed(String alice, String bob) {
        Both<Ran, Ran> run = both(alice, bob);
        assertThat(run.second().get().output()).isEmpty();
        run.first().get().output();
        return run.first().get();
    }

    void assertBothFail(String alice, String bob, String cause) {
        Both<Ran, Ran> run = both(alice, bob);
        List.of(run.first(), run.second()).forEach(party -> party.get().assertFailed(3, cause));
    }

    Both<Ran, Ran> both(String alice, String bob) {
        return Both.run(
                () -> command("run DIR/job.toml --party alice " + alice),
                () -> command("run DIR/job.toml --party bob " + bob));
    }

    Ran command(String arguments) {
        return Ran.inProcess(arguments.replace("DIR", folder.toString()));
    }

    static String sums(int rows) {
        return table("id,sum", rows, row -> "r" + row + "," + 101 * row);
    }

    static String table(String header, int rows, IntFunction<String> row) {
        return IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n"));
    }
}
