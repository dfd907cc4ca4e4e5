package io.garblekit.cli;

import io.garblekit.concurrent.Resources;
import io.garblekit.config.Batches;
import io.garblekit.csv.Fingerprint;
import io.garblekit.csv.InputFile;
import io.garblekit.csv.Journal;
import io.garblekit.csv.PrintedResults;
import io.garblekit.csv.ResultFile;
import io.garblekit.csv.Results;
import io.garblekit.csv.RowOrder;
import io.garblekit.csv.RunRecord;
import io.garblekit.engine.handshake.JobTerms;
import io.garblekit.engine.handshake.RowClaim;
import io.garblekit.io.FileErrors;
import io.garblekit.io.StateDirectory;
import io.garblekit.program.Terminal;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of a run, checked before any peer is contacted. Without any, it has so many rows of the fixed inputs. */
final class RowFiles implements AutoCloseable {
    final LocalParties local;
    final Optional<InputFile> input;
    final Optional<Results> results;
    final int total;
    final RowHistory history;

    /** What is wrong with the ids of {@code --pair-by}. The peers are told before it is thrown. */
    final Optional<String> idFault;

    private final RowFlags flags;
    private final int batch;

    RowFiles(RowFlags flags, LocalParties local, @Nullable Path jobFile, Terminal terminal) {
        this.flags = flags;
        this.local = local;
        requireSensible();
        this.batch = flags.streams()
                ? Batches.require(local.job(), flags.batch != null ? flags.batch : Batches.usualFor(local.job()))
                : 0;
        this.input =
                Optional.ofNullable(flags.inputs).map(file -> InputFile.open(file, local.needs(), local.takenNames()));
        Optional<Results> opened = Optional.empty();
        try {
            if (!flags.totalsAreData()) {
                input.ifPresent(InputFile::requireNoTotals);
            }
            this.total = input.map(InputFile::rows).orElse(Objects.requireNonNullElse(flags.executions, 1));
            if (flags.executions != null && flags.executions != total) {
                throw new InvalidInputException(
                        "--executions is " + flags.executions + ", but " + flags.inputs + " has " + total + " rows");
            }
            local.requireComplete(input.map(InputFile::blankRow).orElse(Map.of()));
            this.idFault = input.flatMap(file -> flags.idColumn().flatMap(file::sortByIds));
            requireComparable();
            opened = openResults(jobFile, terminal);
            Optional<Journal> journal = opened.flatMap(Results::journal);
            journal.ifPresent(record -> record.requireAccess(
                    JobTerms.digestOfAccess(local.job().compiled().definition())));
            this.history = new RowHistory(flags, journal, total);
        } catch (RuntimeException e) {
            opened.ifPresent(Results::close);
            input.ifPresent(InputFile::close);
            throw e;
        }
        this.results = opened;
        input.flatMap(InputFile::caveat).ifPresent(terminal.err()::println);
        if (flags.pairing() == RowClaim.Pairing.BY_ORDER
                && comparedColumns().stream().anyMatch(column -> column.key().equals(RowOrder.BY_ORDER))) {
            terminal.err()
                    .println(
                            "--pair-by order pairs the rows as they stand; the column of that name is --pair-by Order");
        }
    }

    /** Returns 0 unless the rows are computed in batches. */
    int batch() {
        return Math.min(batch, total);
    }

    boolean hasChosenBatch() {
        return flags.batch != null;
    }

    RowClaim claim(int part) {
        return new RowClaim(total, batch, part, history.least, history.most, flags.pairing(), history.run());
    }

    List<RowOrder.Column> comparedColumns() {
        return input.map(InputFile::comparedColumns).orElse(List.of());
    }

    boolean streams() {
        return flags.streams();
    }

    Optional<Path> outputFile() {
        return flags.outputFile();
    }

    @Override
    public void close() {
        Resources.closeAll(Stream.concat(results.stream(), input.stream()).toList());
    }

    private boolean prints() {
        return flags.outputFile().isEmpty()
                && (flags.inputs != null || flags.outputs != null)
                && !local.outputs().isEmpty();
    }

    private void requireSensible() {
        if (flags.executions != null && flags.inputs == null) {
            Executions.requireCount(flags.executions);
        }
        if (flags.streams()
                && !(local.job().hiddenInputs().isEmpty()
                        && local.job().hiddenOutputs().isEmpty())) {
            throw new InvalidInputException(
                    "a job with hidden values cannot run from files or in batches; use `garblekit script`");
        }
        if (flags.inputs != null && local.needs().isEmpty()) {
            throw new InvalidInputException(
                    "no input is left for " + flags.inputs + " to give; give the number of rows with --executions");
        }
        if (prints() && local.format().json()) {
            throw new InvalidInputException("--json takes standard output, so name a file for the rows with --outputs");
        }
        if (flags.resumes() && flags.outputFile().isEmpty() && !local.outputs().isEmpty()) {
            throw new InvalidInputException("--resume needs the unfinished file, as --outputs");
        }
    }

    private void requireComparable() {
        if (local.parties().size() == 1
                && flags.pairing() == RowClaim.Pairing.BY_TESTED_ORDER
                && comparedColumns().size() > RowOrder.MAX_COLUMNS) {
            throw new InvalidInputException(flags.inputs + " has more than " + RowOrder.MAX_COLUMNS
                    + " columns beside its inputs, too many to compare with the peer's; give all parties --pair-by");
        }
    }

    private Optional<Results> openResults(@Nullable Path jobFile, Terminal terminal) {
        List<String> header = new ArrayList<>(input.map(InputFile::carriedNames).orElse(List.of()));
        local.outputs().forEach(output -> header.add(output.name()));
        if (prints()) {
            return Optional.of(new PrintedResults(header, terminal.out()));
        } else if (flags.outputFile().isPresent()) {
            boolean marked = input.filter(InputFile::wantsByteOrderMark).isPresent();
            return Optional.of(ResultFile.open(flags.outputFile().get(), header, marked, subject(), flags.resumes()));
        } else if (local.outputs().isEmpty() && jobFile != null) {
            Path folder = StateDirectory.path().resolve("runs").resolve(nameFor(jobFile));
            String source = flags.inputs == null ? "fixed" : nameFor(flags.inputs);
            return Optional.of(RunRecord.open(folder, source, subject(), flags.resumes(), terminal.err()::println));
        }
        return Optional.empty();
    }

    /** Stands for everything that the results depend on. Unfinished results keep a hash of it, so it must not change its form. */
    private String subject() {
        Fingerprint subject =
                local.fingerprint().add(input.map(InputFile::digest).orElse("")).add(total + " " + batch);
        flags.idColumn()
                .ifPresent(column -> subject.add(comparedColumns().get(0).key()));
        return subject.hex();
    }

    /** A name in the state directory for these parties' use of the file, by whichever path it is reached. */
    private String nameFor(Path file) {
        return FileErrors.OF_INPUT.get(
                "read",
                file,
                () -> new Fingerprint()
                        .add(file.toRealPath().toString())
                        .add(String.join(" ", local.parties()))
                        .hex());
    }
}
