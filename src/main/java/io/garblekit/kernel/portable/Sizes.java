package io.garblekit.kernel.portable;

import io.garblekit.circuit.Segment;
import io.garblekit.memory.Buffer;

/** The size checks of the kernel interface. */
final class Sizes {
    private Sizes() {}

    static int items(Buffer whole, int itemSize) {
        require(whole.size() % itemSize == 0);
        return whole.size() / itemSize;
    }

    /** Returns the size of each of so many equal parts, which must be a multiple of {@code unit}. */
    static int part(Buffer whole, int parts, int unit) {
        int size = parts <= 0 ? 0 : whole.size() / parts;
        require(parts >= 0 && size * parts == whole.size() && size % unit == 0);
        return size;
    }

    static void run(Segment segment, Segment.Visitor gates) {
        try {
            segment.accept(gates);
        } catch (IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("the segment needs more room than it was given", e);
        }
    }

    static void require(boolean fit) {
        if (!fit) {
            throw new IllegalArgumentException("the buffers' sizes do not fit each other");
        }
    }
}
