package io.garblekit.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Job;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import io.garblekit.store.StoreMaintenance;
import io.garblekit.store.StoreOptions;
import io.garblekit.store.StoreStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.crypto.spec.SecretKeySpec;

/** A store for each party, in one folder. Each meeting opens and closes them, as a restart would. */
public final class Stores {
    public static final StoreKey KEY = StoreKey.of(new SecretKeySpec(Fixtures.hex(Fixtures.KEY), "AES"));

    public StoreOptions options = StoreOptions.defaults();
    public BiFunction<Integer, PartyOptions, PartyOptions> adjust = (role, usual) -> usual;

    /** The next meeting's. */
    public Match match = new Match();

    private final Path folder;

    public Stores(Path folder) {
        this.folder = folder;
    }

    public Path folderOf(String party) {
        return folder.resolve(party);
    }

    public Store open(String party) {
        return Store.openOrCreate(folderOf(party), KEY, anchored());
    }

    public StoreStatus statusOf(String party) {
        return Store.inspect(folderOf(party), KEY, anchored());
    }

    /** The samples of stored formats have fixed ids, so each test keeps its anchors to itself. */
    public StoreOptions anchored() {
        return options.withAnchors(folder.resolve("anchors"));
    }

    /** Rolls a store back as a cheater would, who deletes the anchor and adopts the backup. */
    public void forceBack(String party, Path backup) throws IOException {
        String id;
        try (Store store = open(party)) {
            id = store.id();
        }
        Files.delete(folder.resolve("anchors").resolve(id).resolve("ledger"));
        new StoreMaintenance(Fixtures.copyFolder(backup, folderOf(party)), KEY, anchored()).adopt();
    }

    public <T> List<Outcome<T>> meet(Job job, Function<Party, T> work) {
        Match present = match;
        match = new Match();
        return present.run(job.parties().size(), (role, network) -> {
            String name = job.parties().get(role);
            try (Store store = open(name);
                    Party party = job.join(
                            name,
                            network,
                            adjust.apply(role, PartyOptions.defaults().withStore(store)))) {
                return work.apply(party);
            }
        });
    }

    /** Returns what all parties have prepared afterwards. */
    public int succeed(Job job, Consumer<Party> work) {
        List<Integer> left = meet(job, party -> {
                    work.accept(party);
                    return party.available();
                })
                .stream()
                .map(Outcome::get)
                .distinct()
                .toList();
        assertThat(left).hasSize(1);
        return left.get(0);
    }

    public void assertNobodyIsBanned(Job job) {
        job.parties()
                .forEach(party -> assertThat(statusOf(party).peers())
                        .isNotEmpty()
                        .allMatch(peer -> peer.ban().isEmpty()));
    }
}
