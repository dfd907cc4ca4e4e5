package io.garblekit.csv;

import static java.util.Objects.requireNonNull;

import io.garblekit.io.FileErrors;
import io.garblekit.io.PrivateFiles;
import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * The progress of a party that has no results: the {@link Journal} of a {@link ResultFile} that stays empty. The records of one job
 * file and party share a folder, since several of its runs may be under way or unfinished.
 */
public final class RunRecord implements Results {
    private final Path file;
    private final String source;
    private final ResultFile results;
    private final Consumer<String> notices;
    private boolean kept = true;

    private RunRecord(Path file, String source, String subject, boolean resume, Consumer<String> notices) {
        this.file = file;
        this.source = source;
        this.results = ResultFile.withoutText(file, subject, resume);
        this.notices = notices;
    }

    /**
     * Takes up the unfinished run if there is one to resume, and refuses if that had another subject. {@code source} names
     * where the inputs come from, and a new run replaces the unfinished ones of the same source. {@code notices} is told if no
     * record can be kept.
     */
    public static RunRecord open(Path folder, String source, String subject, boolean resume, Consumer<String> notices) {
        try {
            List<Path> unfinished = resume ? unfinishedIn(folder) : List.of();
            for (Path file : unfinished) {
                if (new Journal(file, subject).isOfSubject()) {
                    return new RunRecord(file, source, subject, true, notices);
                }
            }
            if (!unfinished.isEmpty()) {
                throw new Journal(unfinished.get(0), subject).otherSubject();
            }
        } catch (IOException e) {
            throw InvalidInputException.cannot("read the records of runs in", folder, e);
        }
        return new RunRecord(folder.resolve(source + "-" + UUID.randomUUID()), source, subject, false, notices);
    }

    @Override
    public Optional<Journal> journal() {
        return results.journal();
    }

    @Override
    public void sortBy(LongSupplier places) {
        // There is nothing to sort.
    }

    @Override
    public void startAfter(long rows) {
        if (!Files.exists(file)) {
            Path folder = requireNonNull(file.getParent());
            try {
                Files.createDirectories(folder);
                for (Path earlier : unfinishedIn(folder)) {
                    if (String.valueOf(earlier.getFileName()).startsWith(source)) {
                        Files.deleteIfExists(Journal.fileBeside(earlier));
                        Files.deleteIfExists(earlier);
                    }
                }
            } catch (IOException e) {
                // A container may have no folder to write to. That is safe: without a record nothing resumes unasked.
                kept = false;
                notices.accept(InvalidInputException.cannot("keep a record of this run in", folder, e)
                                .getMessage() + "; to resume it will take --resume-from");
                return;
            }
            results.assumeFinished(rows);
        }
        results.startAfter(rows);
    }

    @Override
    public void write(List<List<String>> rows) {
        if (kept) {
            results.append(rows.size(), new byte[0]);
        }
    }

    @Override
    public void complete() {
        if (kept) {
            results.complete();
            FileErrors.OF_INPUT.run("remove", file, () -> Files.deleteIfExists(file));
        }
    }

    @Override
    public void close() {
        results.close();
    }

    /** Returns the empty files of the runs that are not under way, the latest first. */
    private static List<Path> unfinishedIn(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        List<Path> unfinished = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                if (Files.exists(Journal.fileBeside(file)) && isIdle(file)) {
                    unfinished.add(file);
                }
            }
        }
        unfinished.sort(Comparator.comparingLong((Path file) -> file.toFile().lastModified())
                .reversed());
        return unfinished;
    }

    private static boolean isIdle(Path file) throws IOException {
        try {
            Optional<FileChannel> lock = PrivateFiles.openLocked(file, false);
            if (lock.isPresent()) {
                lock.get().close();
            }
            return lock.isPresent();
        } catch (NoSuchFileException justFinished) {
            return false;
        }
    }
}
