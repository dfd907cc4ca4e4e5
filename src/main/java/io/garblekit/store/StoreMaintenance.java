package io.garblekit.store;

import io.garblekit.io.FileErrors;
import io.garblekit.security.StoreException;
import io.garblekit.store.OperatorRequests.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** An operator's actions on a store that this code does not have open. A process that has it open carries them out. */
public final class StoreMaintenance {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private final Path folder;
    private final StoreKey key;
    private final StoreOptions options;

    public StoreMaintenance(Path folder, StoreKey key, StoreOptions options) {
        Store.requireExists(folder);
        this.folder = folder;
        this.key = key;
        this.options = options;
    }

    /** Does what {@link Store#lift} does. */
    public void lift(String peer) {
        run(Command.LIFT, peer);
    }

    /** Does what {@link Store#clear()} does. A store that was refused as a copy becomes an empty store of its own, with a new id. */
    public void clear() {
        run(Command.CLEAR, "");
    }

    /** Does what {@link Store#clear(String)} does. */
    public void clear(String peer) {
        run(Command.CLEAR_PEER, peer);
    }

    /**
     * Accepts a store that was refused as a copy. Call it only if the store was moved here as it last stood, and no other copy
     * will be used again: a record that is used twice gives away the garbler's input.
     */
    public void adopt() {
        try (StoreLock lock = StoreLock.take(folder)) {
            new Store(opener().open(lock, true)).close();
        } catch (IOException e) {
            throw StoreException.cannot("adopt the store", folder, e);
        }
    }

    /** It tries again, since the process that has the store may be about to close it. */
    private void run(Command command, String peer) {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        FileErrors.OF_STORE.run("change the store", folder, () -> {
            while (!runHere(command, peer) && !OperatorRequests.send(opener().folder(), command, peer)) {
                if (System.nanoTime() - deadline > 0) {
                    throw new StoreException("the store " + folder
                            + " is open in a process that does not answer; try again, or stop that process first");
                }
            }
        });
    }

    /** Returns false if the store is open elsewhere. */
    private boolean runHere(Command command, String peer) throws IOException {
        Optional<StoreLock> free = StoreLock.tryTake(folder);
        if (free.isEmpty()) {
            return false;
        }
        try (StoreLock lock = free.get()) {
            if (command == Command.CLEAR) {
                opener().separateIfInDoubt();
            }
            try (Store store = new Store(opener().open(lock, false))) {
                store.carryOut(command, peer);
            }
        }
        return true;
    }

    private StoreOpener opener() throws IOException {
        return new StoreOpener(folder, key, options);
    }
}
