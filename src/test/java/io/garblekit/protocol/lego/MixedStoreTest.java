package io.garblekit.protocol.lego;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.primitive.Toolkit;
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
        Foundation.Name own = new Foundation.Name(coins.buffer(32), true);
        Shelf.open(store, 0, own).addTerminals(List.of(store.create(1)), List.of());

        assertThat(Shelf.open(store, 0, own).stock().inputs()).isEqualTo(Trays.INPUTS);
        assertRefusedUnder(new Foundation.Name(coins.buffer(32), true));
        assertRefusedUnder(new Foundation.Name(coins.buffer(32), false));
    }

    @Test
    void stockWithoutANameOpensOnlyUnderAFoundationOfFormatOne() {
        Shelf.open(store, 0, new Foundation.Name(Buffer.allocate(0), false))
                .addTerminals(List.of(store.create(1)), List.of());

        assertThat(Shelf.open(store, 0, new Foundation.Name(coins.buffer(32), false))
                        .stock()
                        .inputs())
                .isEqualTo(Trays.INPUTS);
        assertRefusedUnder(new Foundation.Name(coins.buffer(32), true));
    }

    @Test
    void twoFoundationsAreRefused() {
        for (int foundation = 0; foundation < 2; foundation++) {
            store.publish(Foundation.QUEUE, coins.buffer(64), List.of(store.create(0)));
        }
        assertThatThrownBy(() -> Foundation.find(store, Toolkit.create(), 16))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("two batches that each hold a Δ");
    }

    private void assertRefusedUnder(Foundation.Name other) {
        assertThatThrownBy(() -> Shelf.open(store, 0, other))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("another Δ");
    }
}
