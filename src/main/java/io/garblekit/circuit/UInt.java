package io.garblekit.circuit;

import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.List;

/** An unsigned integer in a circuit that is being built. */
public final class UInt extends Integral<UInt> {
    UInt(Wires wires) {
        super(wires);
    }

    @Override
    public UInt with(Wires wires) {
        return new UInt(wires);
    }

    /** Returns the same bits, as two's complement. */
    public SInt asSigned() {
        return wires().asSigned();
    }

    /** Returns the number big-endian, in as many bytes as hold its width. */
    public ByteString toBytes() {
        return bit(0).builder.bytesOf(resize(8 * Bits.bytesFor(width())).wires().reverse());
    }

    /** Returns the entry at this secret index, or all zeros beyond the end. Every entry costs an AND for each of its bits. */
    public <T extends Signal<T>> T lookUp(List<T> table) {
        if (table.isEmpty()) {
            throw new InvalidInputException("a table needs at least one entry");
        }
        List<T> level = table;
        for (int i = 0; i < width(); i++) {
            List<T> halved = new ArrayList<>();
            for (int even = 0; even < level.size(); even += 2) {
                T entry = level.get(even);
                T odd = even + 1 < level.size()
                        ? level.get(even + 1)
                        : entry.with(entry.wires().xor(entry.wires()));
                halved.add(bit(i).select(odd, entry));
            }
            level = halved;
        }
        return level.get(0);
    }

    /** Looks up a table of public entries of this width, for about one AND for each entry whatever the width. */
    public UInt lookUp(int entryWidth, long... table) {
        CircuitBuilder builder = bit(0).builder;
        UInt sum = builder.zeros(entryWidth).asUnsigned();
        List<Wire> isIndex = Arithmetic.oneHot(wires(), table.length);
        for (int i = 0; i < isIndex.size(); i++) {
            sum = sum.xor(with(sum.constant(table[i]).wires().and(isIndex.get(i))));
        }
        return sum;
    }

    @Override
    boolean isSigned() {
        return false;
    }

    @Override
    List<UInt> divideWithRemainder(UInt divisor) {
        return Arithmetic.divide(wires(), divisor.wires()).stream()
                .map(UInt::new)
                .toList();
    }
}
