package io.garblekit.psi;

import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;

/** Both sets have n = {@code items} items of ℓ = {@code itemBits} bits. The work grows as n²ℓ. */
public record PsiSizes(int items, int itemBits) {
    static final int MAX_ITEMS = 256;
    static final int MAX_ITEM_BITS = 128;

    public PsiSizes {
        if (items < 1 || items > MAX_ITEMS || itemBits < 1 || itemBits > MAX_ITEM_BITS) {
            throw new InvalidInputException("a set has from 1 to " + MAX_ITEMS + " items of 1 to " + MAX_ITEM_BITS
                    + " bits, not " + items + " of " + itemBits);
        }
    }

    /** OT t·n + i is for bit t of the receiver's item i. */
    public int transfers() {
        return items * itemBits;
    }

    /** Returns a set's bits, in the order of the OTs: the size of the receiver's request. */
    public int setBytes() {
        return Bits.bytesFor(transfers());
    }

    /** Test i·n + j compares the receiver's item i with the sender's item j. */
    int tests() {
        return items * items;
    }

    /** Term t·n² + test is bit t's share of that test. */
    int terms() {
        return itemBits * tests();
    }
}
