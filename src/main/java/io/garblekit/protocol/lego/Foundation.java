package io.garblekit.protocol.lego;

import io.garblekit.commitment.XorCode;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.preprocessing.RecordStore;
import java.util.List;
import java.util.Optional;

/**
 * What all of a stock rests on, and so is stored with it: the commitment to Δ, and the secrets of the commitments.
 *
 * @param delta this party's item
 * @param seeds as {@link XorCommitments#save} gives them
 */
record Foundation(Buffer delta, Buffer seeds) {
    private static final String QUEUE = "foundation of the stock";

    /** The parties have compared their stores, so all have it or none. */
    static Optional<Foundation> find(RecordStore store, XorCode code) {
        return store.batches(QUEUE).stream().findFirst().map(batch -> {
            Cursor fields = batch.note().cursor();
            return new Foundation(fields.next(code.itemBytes()), fields.rest());
        });
    }

    /** Whatever was stored without it rests on another. Its one record is never spent. */
    static void lay(Site site) {
        site.store().clear();
        try (Arena arena = site.toolkit().arena()) {
            Buffer note = arena.concat(site.delta(), site.commitments().save(arena));
            site.store().publish(QUEUE, note, List.of(site.store().create(0)));
        }
    }
}
