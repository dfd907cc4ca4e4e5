package io.garblekit.store;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A {@link Ledger} in a folder, which is the store's own or its anchor's. Each version names a {@link Witness} that was made
 * for it and goes with it, so an older version never passes as the original, however it was put back.
 */
record LedgerFile(Path folder, StoreKey key) {
    static final String NAME = "ledger";

    /** What the file held. It is the original if its witness is there, which makes it the last version written to this folder. */
    record Reading(Ledger ledger, boolean isOriginal) {}

    boolean exists() {
        return Files.exists(path());
    }

    Path path() {
        return folder.resolve(NAME);
    }

    /** Returns nothing if the file is missing or damaged. */
    Optional<Reading> read() throws IOException {
        Optional<Reading> reading = readOnce();
        // The store may be open elsewhere, and its owner may have written a new version before the witness was checked.
        while (reading.isPresent() && !reading.get().isOriginal()) {
            Optional<Reading> again = readOnce();
            if (again.equals(reading)) {
                break;
            }
            reading = again;
        }
        return reading;
    }

    /** Returns once the disk has it. The caller has the folder's lock. */
    void write(Ledger ledger) throws IOException {
        Witness witness = Witness.create(folder);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        witness.writeTo(out);
        ledger.writeTo(out);
        file().write(bytes.toByteArray());
        removeWitnessesBut(witness);
    }

    private Optional<Reading> readOnce() throws IOException {
        try {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(file().read()));
            Witness witness = Witness.read(in);
            return Optional.of(new Reading(Ledger.read(in), witness.isIn(folder)));
        } catch (NoSuchFileException | DamageException e) {
            return Optional.empty();
        }
    }

    private void removeWitnessesBut(Witness current) throws IOException {
        try (DirectoryStream<Path> witnesses = Files.newDirectoryStream(folder, "*" + Witness.SUFFIX)) {
            for (Path witness : witnesses) {
                if (!witness.endsWith(current.name())) {
                    Files.deleteIfExists(witness);
                }
            }
        }
    }

    private SealedFile file() {
        return new SealedFile(path(), key, NAME);
    }
}
