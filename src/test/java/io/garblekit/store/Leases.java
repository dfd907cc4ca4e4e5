package io.garblekit.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Buffer;
import io.garblekit.memory.MemoryAccount;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.spi.StoredRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** A store as a connection uses it, with records whose contents follow from their numbers. */
final class Leases {
    static final String QUEUE = "job";
    static final Binding BINDING = binding("theirs", "");

    private Leases() {}

    static Binding binding(String peersStore, String epoch) {
        return new Binding("test", "terms", List.of("bob"), List.of("ours", peersStore), epoch);
    }

    static Lease lease(Store store) {
        return lease(store, BINDING, LeaseKind.ALONE);
    }

    static Lease lease(Store store, Binding binding, LeaseKind kind) {
        binding.peers().forEach(store::accountOf);
        AtomicReference<Lease> lease = new AtomicReference<>();
        Domain fresh = Domain.of(UUID.randomUUID().toString());
        lease.set(store.lease(
                binding,
                kind,
                new Lease.Holder(
                        fresh,
                        MemoryAccount.withoutWaiting(),
                        () -> {},
                        () -> lease.get().close())));
        return lease.get();
    }

    static byte[] contents(int number, int length) {
        byte[] bytes = new byte[length];
        new Random(number).nextBytes(bytes);
        ByteBuffer.wrap(bytes).putInt(number);
        return bytes;
    }

    static void publish(Lease lease, int first, int count, int length) {
        lease.publish(
                QUEUE,
                IntStream.range(first, first + count)
                        .mapToObj(number -> lease.create(Buffer.copyOf(contents(number, length))))
                        .toList());
    }

    /** The numbers of the next records, each of which must be whole. */
    static List<Integer> spend(Lease lease, int count) {
        List<Integer> numbers = new ArrayList<>();
        for (StoredRecord record : lease.spend(QUEUE, count)) {
            try (record) {
                Buffer bytes = record.read(0, Buffer.allocate((int) record.length()));
                int number = ByteBuffer.wrap(bytes.toArray()).getInt();
                assertThat(bytes.toArray()).isEqualTo(contents(number, bytes.size()));
                numbers.add(number);
            }
        }
        return numbers;
    }
}
