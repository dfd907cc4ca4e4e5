package io.garblekit.cli;

import io.garblekit.PartyOptions;
import io.garblekit.csv.Journal;
import io.garblekit.program.Terminal;
import io.garblekit.protocol.spi.HangUps;
import io.garblekit.security.InvalidInputException;
import java.util.Optional;

/** What the record of a run says: from which rows it may go on, and how the peer has behaved in it. */
final class RowHistory {
    private final Optional<Journal> journal;

    /** This party will go on from any row count between this and {@link #most}. */
    final long least;

    final long most;

    RowHistory(RowFlags flags, Optional<Journal> journal, int total) {
        this.journal = journal;
        long earliest = journal.map(Journal::earliestStart).orElse(0L);
        long finished = journal.map(Journal::finished).orElse(0L);
        if (flags.resumeFrom == null) {
            this.least = earliest;
            this.most = finished;
            return;
        }
        // People give the last finished row or the next. A run starts only where a batch ends, which settles it.
        long row = flags.resumeFrom;
        InvalidInputException.unless(
                row >= 0 && row <= total + 1L, "--resume-from must be from 0 to the number of rows, " + total);
        boolean recorded = flags.outputFile().isPresent()
                || journal.filter(Journal::isResumed).isPresent();
        this.least = Math.max(row - 1, earliest);
        this.most = Math.min(row, recorded ? finished : total);
        InvalidInputException.unless(
                least <= most,
                "--resume-from is " + row + ", but this party's own record has " + finished
                        + " finished rows, and goes back no further than " + earliest + "; give --resume instead");
    }

    /** Returns the id of the run that is resumed; empty if there is none. */
    String run() {
        return journal.map(Journal::run).orElse("");
    }

    void setRun(String id) {
        journal.ifPresent(record -> record.setRun(id));
    }

    /** Makes the peer's hang-ups count across resumes, so that later batches are sized to pay for them. */
    PartyOptions countingHangUps(String peer, PartyOptions options) {
        return journal.map(record -> options.withHangUps(
                        new HangUps(peer, record.hangUps(), HangUps.DEFAULT_LIMIT, record::saveHangUps)))
                .orElse(options);
    }

    /** Status 4 matters more than a record that cannot be written, which is only reported. */
    void saveCheating(Terminal terminal) {
        try {
            journal.ifPresent(Journal::saveCheating);
        } catch (InvalidInputException unwritten) {
            terminal.err().println(unwritten.getMessage() + "; do not resume this run");
        }
    }
}
