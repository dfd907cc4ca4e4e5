package io.garblekit.engine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.memory.Buffer;
import io.garblekit.security.InvalidInputException;
import io.garblekit.store.MemoryStore;
import org.junit.jupiter.api.Test;

class HiddenValueTest {
    @Test
    void oneThatIsClosedAfterItsCallWasAcceptedIsTheCallersMistake() {
        try (MemoryStore store = new MemoryStore()) {
            HiddenValue hidden = new HiddenValue(null, 1, 1, store.create(Buffer.BLOCK));
            hidden.close();
            assertThatThrownBy(() -> hidden.readInto(Buffer.allocate(Buffer.BLOCK)))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("closed while its call ran");
        }
    }
}
