package io.garblekit.protocol.lego;

import io.garblekit.commitment.XorCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.security.StoreException;
import java.util.List;
import java.util.Optional;

/**
 * What all of a stock rests on, and so is stored with it: this party's item of the commitment to Δ, and the secrets that {@link
 * XorCommitments#save} gives. Stock that is used under another Δ gives away the garbler's input, so each batch of it names its
 * set-up.
 */
record StoredSetup(Buffer delta, Buffer seeds, Name name) {
    static final String QUEUE = "foundation of the stock";

    /** It starts the note of a set-up whose stock all bears its name. A note may also start with Δ. */
    private static final Domain NAMED = Domain.of("lego foundation of named stock");

    /** The hash of a set-up's note. It is not required of a set-up that may have stock without a name. */
    record Name(Buffer hash, boolean isRequired) {
        boolean fits(Buffer named) {
            return named.size() == 0 ? !isRequired : named.size() == hash.size() && named.contentEquals(hash);
        }
    }

    /** The parties have compared their stores, so all have it or none. */
    static Optional<StoredSetup> find(RecordStore store, Toolkit toolkit, int deltaBytes) {
        List<RecordStore.Remainder> found = store.batches(QUEUE);
        if (found.size() > 1) {
            throw mixed("two batches that each hold a Δ");
        }
        return found.stream().findFirst().map(batch -> {
            Name name = nameOf(batch.note(), toolkit);
            Cursor fields = batch.note().cursor();
            fields.next(name.isRequired() ? Domain.BYTES : 0);
            return new StoredSetup(fields.next(deltaBytes), fields.rest(), name);
        });
    }

    /** Stores a new set-up in a record that is never spent. Whatever the store held belongs to another Δ, and goes. */
    static Name create(RecordStore store, Toolkit toolkit, Buffer delta, XorCommitments commitments) {
        store.clear();
        try (Arena arena = toolkit.arena()) {
            Buffer note = arena.concat(arena.copyOf(NAMED.tag()), delta, commitments.save(arena));
            store.publish(QUEUE, note, List.of(store.create(0)));
            return nameOf(note, toolkit);
        }
    }

    static StoreException mixed(String found) {
        return new StoreException("the store has " + found
                + ", so files from different times were mixed in it; `garblekit store clear` makes it usable again");
    }

    private static Name nameOf(Buffer note, Toolkit toolkit) {
        Buffer hash = Buffer.allocate(Hash.BYTES);
        toolkit.hash().digestEach(NAMED, note, hash);
        return new Name(hash, note.slice(0, Domain.BYTES).contentEquals(Buffer.copyOf(NAMED.tag())));
    }
}
