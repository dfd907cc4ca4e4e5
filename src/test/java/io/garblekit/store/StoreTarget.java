package io.garblekit.store;

import static io.garblekit.store.Leases.QUEUE;
import static io.garblekit.testing.Stores.KEY;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.security.BannedException;
import io.garblekit.security.StoreException;
import io.garblekit.testing.Copies;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Damages a store as the fuzzer says. A record must then be whole or refused, and a spent one must stay spent. */
public final class StoreTarget {
    private static final List<String> FILES =
            List.of("store", "bob.peer", "00000001.batch", "00000002.batch", "ledger");

    /** A file and whether to cut it, an offset of two bytes, and a byte to put there. */
    private static final int EDIT_BYTES = 4;

    private StoreTarget() {}

    public static boolean run(byte[] input, Path scratch) throws IOException {
        Path folder = scratch.resolve("damaged");
        StoreOptions options = Copies.adopt(original(scratch), folder, StoreOptions.defaults());
        for (ByteBuffer edits = ByteBuffer.wrap(input); edits.remaining() >= EDIT_BYTES; ) {
            damage(folder, edits.get() & 0xff, edits.getChar(), edits.get());
        }
        List<Integer> spent = new ArrayList<>();
        try (Store store = Store.open(folder, KEY, options)) {
            assertThat(Store.inspect(folder, KEY, options).peers()).hasSize(1);
            Lease lease = Leases.lease(store);
            while (lease.available(QUEUE) > 0) {
                spent.addAll(Leases.spend(lease, 1));
            }
        } catch (StoreException | BannedException refused) {
            // What it gave before must still be right.
        }
        assertThat(spent).doesNotHaveDuplicates().isSubsetOf(1, 2, 3);
        return spent.size() == 3;
    }

    private static Path original(Path scratch) {
        Path folder = scratch.resolve("original");
        if (!Store.exists(folder)) {
            try (Store store = Store.openOrCreate(folder, KEY)) {
                Lease lease = Leases.lease(store);
                Leases.publish(lease, 0, 2, 40);
                Leases.publish(lease, 2, 2, 40);
                Leases.spend(lease, 1);
            }
        }
        return folder;
    }

    private static void damage(Path folder, int choice, int offset, byte value) throws IOException {
        Path path = folder.resolve(FILES.get(choice % FILES.size()));
        long at = offset % (Files.size(path) + 1);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            if (choice / FILES.size() % 8 == 1) {
                file.setLength(at);
            } else {
                file.seek(at);
                file.write(value);
            }
        }
    }
}
