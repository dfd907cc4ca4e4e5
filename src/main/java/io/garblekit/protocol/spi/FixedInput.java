package io.garblekit.protocol.spi;

import io.garblekit.memory.Bits;

/**
 * What a role knows ahead of some executions of its input to all of them.
 *
 * @param mask for each bit at the start of the input, whether it is fixed
 * @param values as long as the mask, and zero outside it
 */
public record FixedInput(Bits mask, Bits values) {
    public static final FixedInput NONE = new FixedInput(Bits.zeros(0), Bits.zeros(0));

    /** Returns an input all of whose bits are fixed. */
    public static FixedInput of(Bits input) {
        return new FixedInput(Bits.ones(input.length()), input);
    }

    /** In a time that depends on no bit. */
    public boolean allows(Bits input) {
        return Bits.of(mask.length(), bit -> mask.get(bit) & input.get(bit)).equals(values);
    }

    /** With free bits added up to this length. */
    public FixedInput paddedTo(int length) {
        Bits free = Bits.zeros(length - mask.length());
        return new FixedInput(mask.append(free), values.append(free));
    }
}
