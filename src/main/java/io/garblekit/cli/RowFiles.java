package io.garblekit.cli;

import io.garblekit.RowClaim;
import io.garblekit.config.Batches;
import io.garblekit.csv.InputFile;
import io.garblekit.csv.ResultFile;
import io.garblekit.csv.Results;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The files of a run, checked before any peer is contacted. Without any, it has so many rows of the fixed inputs. */
final class RowFiles implements AutoCloseable {
    /** A party writes one batch while it computes the next, so an honest peer's file lags by two at most. */
    private static final int BATCHES_REPEATED = 2;

    final Seats seats;
    final Optional<InputFile> input;
    final Optional<Results> results;
    final int total;

    private final RowFlags flags;
    private final int batch;

    RowFiles(RowFlags flags, Seats seats, Terminal terminal) {
        this.flags = flags;
        this.seats = seats;
        requireSensible();
        this.batch = flags.streams()
                ? Batches.require(seats.job(), flags.batch != null ? flags.batch : Batches.usualFor(seats.job()))
                : 0;
        this.input =
                Optional.ofNullable(flags.inputs).map(file -> InputFile.open(file, seats.needs(), seats.takenNames()));
        try {
            this.total = input.map(InputFile::rows).orElse(Objects.requireNonNullElse(flags.executions, 1));
            if (flags.executions != null && flags.executions != total) {
                throw new InvalidInputException(
                        "--executions is " + flags.executions + ", but " + flags.inputs + " has " + total + " rows");
            }
            seats.requireComplete(input.map(InputFile::blankRow).orElse(Map.of()));
            this.results = openResults(terminal);
        } catch (RuntimeException e) {
            input.ifPresent(InputFile::close);
            throw e;
        }
        input.flatMap(InputFile::caveat).ifPresent(terminal.err()::println);
    }

    RowClaim claim() {
        if (flags.resume && flags.outputFile().isEmpty()) {
            return new RowClaim(total, batch, 0, RowClaim.ANY);
        }
        long finished = results.map(Results::finished).orElse(0L);
        long settled = results.map(Results::settled).orElse(0L);
        return new RowClaim(total, batch, Math.max(settled, finished - (long) BATCHES_REPEATED * batch), finished);
    }

    boolean streams() {
        return flags.streams();
    }

    Optional<Path> outputFile() {
        return flags.outputFile();
    }

    @Override
    public void close() {
        try {
            results.ifPresent(Results::close);
        } finally {
            input.ifPresent(InputFile::close);
        }
    }

    private boolean prints() {
        return flags.outputFile().isEmpty()
                && (flags.inputs != null || flags.outputs != null)
                && !seats.outputs().isEmpty();
    }

    private void requireSensible() {
        if (flags.executions != null && flags.inputs == null) {
            Executions.requireCount(flags.executions);
        }
        if (flags.streams()
                && !(seats.job().hiddenInputs().isEmpty()
                        && seats.job().hiddenOutputs().isEmpty())) {
            throw new InvalidInputException(
                    "a job with hidden values cannot run from files or in batches; use `garblekit script`");
        }
        if (flags.inputs != null && seats.needs().isEmpty()) {
            throw new InvalidInputException(
                    "no input is left for " + flags.inputs + " to give; give the number of rows with --executions");
        }
        if (prints() && seats.format().json()) {
            throw new InvalidInputException("--json takes standard output, so name a file for the rows with --outputs");
        }
        if (flags.resume && flags.outputFile().isEmpty() && !seats.outputs().isEmpty()) {
            throw new InvalidInputException("--resume needs the unfinished file, as --outputs");
        }
    }

    private Optional<Results> openResults(Terminal terminal) {
        List<String> header = new ArrayList<>(input.map(InputFile::carriedNames).orElse(List.of()));
        seats.outputs().forEach(output -> header.add(output.name()));
        String subject = seats.fingerprint()
                .add(input.map(InputFile::digest).orElse(""))
                .add(total + " " + batch)
                .hex();
        boolean marked = input.filter(InputFile::wantsByteOrderMark).isPresent();
        return prints()
                ? Optional.of(Results.printed(header, terminal.out()))
                : flags.outputFile().map(file -> ResultFile.open(file, header, marked, subject, flags.resume));
    }
}
