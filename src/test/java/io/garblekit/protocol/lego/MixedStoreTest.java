package io.garblekit.protocol.lego;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.security.StoreException;
import io.garblekit.store.MemoryStore;
import io.garblekit.testing.Coins;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Stock that is used under another Δ would give away the garbler's input. */
class MixedStoreTest {
    private final Coins coins = new Coins(1);
    private final RecordStore store = new MemoryStore();

    @Test
    void stockOpensOnlyUnderTheFoundationThatItNames() {
        StoredSetup.Name own = new StoredSetup.Name(coins.buffer(32), true);
        StockStore.open(store, 0, own).addTerminals(List.of(store.create(1)), List.of());

        assertThat(StockStore.open(store, 0, own).amount().inputs()).isEqualTo(Trays.INPUTS);
        assertRefusedUnder(new StoredSetup.Name(coins.buffer(32), true));
        assertRefusedUnder(new StoredSetup.Name(coins.buffer(32), false));
    }

    @Test
    void stockWithoutANameOpensOnlyUnderAFoundationOfFormatOne() {
        StockStore.open(store, 0, new StoredSetup.Name(Buffer.allocate(0), false))
                .addTerminals(List.of(store.create(1)), List.of());

        assertThat(StockStore.open(store, 0, new StoredSetup.Name(coins.buffer(32), false))
                        .amount()
                        .inputs())
                .isEqualTo(Trays.INPUTS);
        assertRefusedUnder(new StoredSetup.Name(coins.buffer(32), true));
    }

    @Test
    void twoFoundationsAreRefused() {
        for (int setup = 0; setup < 2; setup++) {
            store.publish(StoredSetup.QUEUE, coins.buffer(64), List.of(store.create(0)));
        }
        assertThatThrownBy(() -> StoredSetup.find(store, Toolkit.create(), 16))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("two batches that each hold a Δ");
    }

    private void assertRefusedUnder(StoredSetup.Name other) {
        assertThatThrownBy(() -> StockStore.open(store, 0, other))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("another Δ");
    }
}
