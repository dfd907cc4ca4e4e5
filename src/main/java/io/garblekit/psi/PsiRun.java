package io.garblekit.psi;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.StoreException;

/** One intersection. Both parties use the same domain for preparing and running it, and use it for no other. */
public record PsiRun(Toolkit toolkit, Domain domain, PsiSizes sizes) {
    /** Returns f(m, j) for each OT string m and each of the sender's items j: one block for each term. */
    Buffer terms(Buffer strings, Arena arena) {
        return toolkit.addPads(domain.child("PSI terms"), strings, arena.blocks(sizes.terms()));
    }

    /** Returns, for each term, the receiver's bit XOR the sender's. Both sets are in the order of the OTs. */
    Bits termBits(Bits receivers, Bits senders) {
        int n = sizes.items();
        return Bits.of(
                sizes.terms(), term -> receivers.get(term / n) ^ senders.get(term / sizes.tests() * n + term % n));
    }

    /** Returns one block for each test. It overwrites the terms. */
    Buffer sums(Buffer terms) {
        return toolkit.fold(terms, sizes.itemBits());
    }

    Buffer spend(Buffer state, Arena arena) {
        // A state starts with an OT string, which is never zero.
        if (state.equalityMask(0, arena.blocks(1)) != 0) {
            throw new StoreException("this set intersection's preparation has been spent");
        }
        Buffer moved = arena.copyOf(state);
        state.wipe();
        return moved;
    }
}
