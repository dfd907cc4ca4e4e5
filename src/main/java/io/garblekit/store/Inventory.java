package io.garblekit.store;

import io.garblekit.io.PrivateFiles;
import io.garblekit.store.peers.PeerRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a store's folder holds, corrected by its {@link History}. Reading it changes nothing. The live batches come oldest
 * first. The useless ones are spent, unlisted, or shared with a peer that has failed a check.
 */
record Inventory(Map<String, PeerRecord> peers, List<Entry> live, List<Path> useless, List<Path> damaged) {
    private static final Logger LOG = LoggerFactory.getLogger(Inventory.class);
    private static final PeerRecord UNREADABLE = new PeerRecord(0, 0, "its file is damaged, and may have held a ban");

    /** A batch, and how many of its records are spent. */
    record Entry(BatchFile file, int spent) {}

    static Inventory read(StoreFolder folder, History history) throws IOException {
        Inventory inventory =
                new Inventory(readPeers(folder, history), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Path path : folder.filesEndingIn(StoreFolder.BATCH)) {
            try {
                inventory.add(readBatch(folder, path, history));
            } catch (DamageException e) {
                inventory.damaged.add(path);
            } catch (IOException e) {
                // While the store is inspected, its owner may remove a spent batch.
                if (Files.exists(path)) {
                    throw e;
                }
            }
        }
        inventory.live.sort(
                Comparator.comparingLong(batch -> batch.file().label().sequence()));
        return inventory;
    }

    /** Returns this inventory with every batch given up. */
    Inventory withoutBatches() {
        wipeNotes();
        Stream<Path> wereLive = live.stream().map(batch -> batch.file().path());
        List<Path> all = Stream.of(wereLive, useless.stream(), damaged.stream())
                .flatMap(paths -> paths)
                .toList();
        return new Inventory(peers, List.of(), all, List.of());
    }

    /** Brings the folder's files in line with this, and removes what a crash has left. The caller has the lock. */
    void applyTo(StoreFolder folder) throws IOException {
        folder.removeFilesEndingIn(PrivateFiles.PARTIAL);
        useless.forEach(StoreFolder::remove);
        for (Path path : damaged) {
            LOG.warn("{} is damaged, and will not be used; the other batches are", path);
            StoreFolder.setAside(path);
        }
        for (Entry batch : live) {
            if (batch.file().readMark() < batch.spent()) {
                batch.file().writeMark(batch.spent());
            }
        }
        peers.forEach((name, record) -> {
            PeerFile file = new PeerFile(folder, name);
            if (file.read().filter(record::equals).isEmpty()) {
                file.create(record);
            }
        });
    }

    /** A note may hold a long-lived secret, such as the Δ of {@code lego}. */
    void wipeNotes() {
        live.forEach(batch -> batch.file().note().wipe());
    }

    private void add(Entry batch) {
        boolean isWithACheater = batch.file().label().binding().peers().stream()
                .anyMatch(peer ->
                        !peers.getOrDefault(peer, PeerRecord.CLEAN).ban().isEmpty());
        if (batch.spent() >= batch.file().count() || isWithACheater) {
            batch.file().note().wipe();
            useless.add(batch.file().path());
        } else {
            live.add(batch);
        }
    }

    private static Entry readBatch(StoreFolder folder, Path path, History history) throws IOException {
        BatchFile file = BatchFile.open(path, folder.key());
        // A copy under another name would hold the same records, with a mark of its own.
        if (!path.equals(folder.batchPath(file.label().sequence()))) {
            file.note().wipe();
            throw new DamageException("it has been renamed");
        }
        return new Entry(file, Math.max(file.readMark(), history.spentOf(file.label())));
    }

    private static Map<String, PeerRecord> readPeers(StoreFolder folder, History history) {
        Map<String, PeerRecord> peers = new TreeMap<>();
        Stream.concat(PeerFile.namesIn(folder).stream(), history.peers().stream())
                .distinct()
                .forEach(name -> peers.put(
                        name,
                        history.recordOf(name, new PeerFile(folder, name).read())
                                .orElse(UNREADABLE)));
        return peers;
    }
}
