package io.garblekit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.StoreException;
import io.garblekit.testing.Coins;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MemoryStoreTest {
    private final Coins coins = new Coins(1);
    private final RecordStore store = new MemoryStore();

    @Test
    void aRecordKeepsBytesAcrossPagesAndANewOneIsZero() {
        Buffer bytes = coins.buffer(30_000);
        StoredRecord record = store.create(40_000);
        record.write(9_999, bytes);
        assertThat(record.read(9_999, Buffer.allocate(30_000)).toArray()).isEqualTo(bytes.toArray());
        assertThatThrownBy(() -> record.write(10_001, bytes)).isInstanceOf(IndexOutOfBoundsException.class);
        record.close();
        assertThat(store.create(40_000).read(0, coins.buffer(40_000)).toArray()).isEqualTo(new byte[40_000]);
    }

    @Test
    void aPublicRecordNeverShowsAnEarlierSecretAndLeavesNothingInALaterOne() {
        int all = 64 * RecordStore.PAGE;
        store.create(coins.buffer(all)).close();
        StoredRecord open = store.createPublic(all);
        assertThat(open.read(0, coins.buffer(all)).toArray()).isEqualTo(new byte[all]);
        open.write(0, coins.buffer(all));
        open.close();
        assertThat(store.create(all).read(0, coins.buffer(all)).toArray()).isEqualTo(new byte[all]);
    }

    @Test
    void itHoldsHardlyMoreThanWasReservedForABatch() {
        int records = 101;
        int length = 100 * RecordStore.PAGE;
        MemoryStore reserved = new MemoryStore();
        reserved.requireRoom((long) records * length, 0);
        for (int record = 0; record < records; record++) {
            reserved.create(length);
        }
        assertThat(reserved.bytesHeld() - (long) records * length).isBetween(0L, 64L * RecordStore.PAGE);
    }

    @Test
    void joinedRecordsReadAsOneAndCloseTogether() {
        Buffer bytes = coins.buffer(20_000);
        StoredRecord last = store.create(bytes.slice(9_000, 11_000));
        StoredRecord joined =
                store.join(List.of(store.create(bytes.slice(0, 7), bytes.slice(7, 8_993)), store.create(0), last));
        assertThat(joined.read(3, Buffer.allocate(19_997)).toArray())
                .isEqualTo(bytes.slice(3, 19_997).toArray());
        joined.write(8_999, Buffer.copyOf(new byte[] {1, 2}));
        assertThat(last.read(0, Buffer.allocate(1)).toArray()).containsExactly(2);
        assertThatThrownBy(() -> joined.read(19_999, Buffer.allocate(2))).isInstanceOf(IndexOutOfBoundsException.class);
        joined.close();
        assertThatThrownBy(() -> last.read(0, Buffer.allocate(1))).isInstanceOf(StoreException.class);
    }

    @Test
    void aRecordIsSpentOnceAndInOrder() {
        List<StoredRecord> batch = List.of(store.create(1), store.create(1), store.create(1));
        store.publish("f", batch);
        assertThat(store.available("g")).isZero();
        assertThat(store.spend("f", 2)).isEqualTo(batch.subList(0, 2));
        assertThatThrownBy(() -> store.spend("f", 2)).isInstanceOf(StoreException.class);
        assertThat(store.spend("f", 1)).containsExactly(batch.get(2));
        batch.get(2).close();
        assertThatThrownBy(() -> batch.get(2).read(0, Buffer.allocate(1))).isInstanceOf(StoreException.class);
    }

    @Test
    void closingDestroysEverything() {
        StoredRecord unpublished = store.create(1);
        store.publish("f", List.of(store.create(1)));
        store.close();
        assertThat(store.available("f")).isZero();
        assertThatThrownBy(() -> unpublished.read(0, Buffer.allocate(1))).isInstanceOf(StoreException.class);
    }

    @Test
    void whatCannotFitIsRefusedWithTheEstimate() {
        store.requireRoom(90_000_000, 0);
        assertThatThrownBy(() -> store.requireRoom(2_000_000_000, 9_000_000_000_000L))
                .hasMessageContaining("9,002,000 MB");
    }

    @Test
    void aRangeIsViewedAndFilledInPlaceOrByWayOfTheRoom() {
        Buffer bytes = coins.buffer(200);
        StoredRecord joined = store.join(List.of(store.create(100), store.create(100)));
        Buffer room = Buffer.allocate(50);
        joined.fill(0, room, target -> target.copyFrom(bytes.slice(0, 50)));
        assertThat(joined.view(0, room).toArray()).isEqualTo(bytes.slice(0, 50).toArray());
        assertThat(room.toArray()).containsOnly(0);

        joined.fill(75, room, target -> target.copyFrom(bytes.slice(75, 50)));
        room.wipe();
        assertThat(joined.view(75, room)).isSameAs(room);
        assertThat(room.toArray()).isEqualTo(bytes.slice(75, 50).toArray());
        joined.close();
        assertThatThrownBy(() -> joined.view(0, room)).isInstanceOf(StoreException.class);
    }

    @Test
    void recordsThatFillTheGapsOfOthersNeverOverlap() {
        Random random = new Random(3);
        List<Map.Entry<StoredRecord, byte[]>> live = new ArrayList<>();
        for (int round = 0; round < 400; round++) {
            byte[] bytes = coins.bytes(1 + random.nextInt(100_000));
            live.add(Map.entry(store.create(Buffer.copyOf(bytes)), bytes));
            if (live.size() > 20) {
                Map.Entry<StoredRecord, byte[]> gone = live.remove(random.nextInt(live.size()));
                assertThat(gone.getKey()
                                .read(0, Buffer.allocate(gone.getValue().length))
                                .toArray())
                        .isEqualTo(gone.getValue());
                gone.getKey().close();
            }
        }
    }
}
