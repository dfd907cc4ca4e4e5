package io.garblekit.protocol.dualex;

import io.garblekit.cutandchoose.BchEncoding;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.buckets.InputOrder;
import io.garblekit.protocol.buckets.SeededCopy;

/**
 * Input consistency (sections 5 and 6.1). With each of its circuits a party receives OTs with random choices c, and it
 * commits to its own input labels in the order M·c. The circuit's seed gives c, so checking a circuit reveals both.
 */
record ChoiceOrder(BchEncoding encoding) implements InputOrder {
    int transfers() {
        return encoding.encodedBits();
    }

    Bits choices(SeededCopy copy) {
        return copy.orderBits(transfers());
    }

    @Override
    public Bits mask(SeededCopy copy) {
        return encoding.decode(choices(copy));
    }

    /** The OTs themselves bind the party to c. */
    @Override
    public int commitmentBytes() {
        return 0;
    }

    @Override
    public void commit(SeededCopy copy, Buffer commitments) {}
}
