package io.garblekit.cli;

import io.garblekit.csv.TableFile;
import io.garblekit.program.Terminal;
import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.Query;
import io.garblekit.sql.TableRows;
import io.garblekit.sql.plan.TableDefinition;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The flag that gives a query its tables. */
final class TableFlags {
    @Option(
            names = "--table",
            paramLabel = "NAME=FILE.csv",
            description = "The rows of one of a query's tables. Repeatable.")
    private List<String> assignments = new ArrayList<>();

    void requireNone() {
        InvalidInputException.unless(assignments.isEmpty(), "--table is for a circuit that is a .sql file");
    }

    /** Reads and checks every file. If only one party is played, a name that several owners use means its table. */
    GivenTables read(Query query, List<String> played, boolean totalsAreData, Terminal terminal) {
        List<TableFile> files = new ArrayList<>();
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            InvalidInputException.unless(
                    parts.length == 2 && !parts[1].isEmpty(),
                    "--table takes NAME=FILE, such as --table customers=customers.csv");
            String name = query.tables().stream()
                    .filter(table -> played.equals(List.of(table.owner())) && table.isCalled(parts[0]))
                    .map(TableDefinition::name)
                    .findFirst()
                    .orElse(parts[0]);
            try {
                files.add(new TableFile(query, name, Path.of(parts[1]), totalsAreData));
            } catch (InvalidPathException e) {
                throw new InvalidInputException(
                        "the file name in --table " + parts[0] + " cannot be used in this locale; try LC_ALL=C.UTF-8",
                        e);
            }
        }
        files.forEach(file -> file.caveat().ifPresent(terminal.err()::println));
        return new GivenTables(
                files.stream().map(TableFile::rows).toArray(TableRows[]::new),
                files.stream().anyMatch(TableFile::isFromExcel));
    }

    /** Reads the files for their sizes alone. */
    TableRows[] forSizes(Query query, List<String> played, Terminal terminal) {
        return read(query, played, true, terminal).all();
    }

    record GivenTables(TableRows[] all, boolean areFromExcel) {
        TableRows[] of(String party, Query query) {
            return Stream.of(all)
                    .filter(rows -> query.table(rows.table()).owner().equals(party))
                    .toArray(TableRows[]::new);
        }
    }
}
