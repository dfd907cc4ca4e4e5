package io.garblekit.protocol.spi;

import io.garblekit.memory.Bits;

/** The bits of its input that a role knows ahead of some executions. The mask has a 1 for each, and the values are 0 elsewhere. */
public record FixedInput(Bits mask, Bits values) {
    public static final FixedInput NONE = new FixedInput(Bits.zeros(0), Bits.zeros(0));

    /** Returns an input all of whose bits are fixed. */
    public static FixedInput of(Bits input) {
        return new FixedInput(Bits.ones(input.length()), input);
    }

    /** Returns whether the input has these bits, in a time that depends on none of them. */
    public boolean allows(Bits input) {
        return Bits.of(mask.length(), bit -> mask.get(bit) & input.get(bit)).equals(values);
    }

    /** Returns this input with free bits added up to this length. */
    public FixedInput paddedTo(int length) {
        Bits free = Bits.zeros(length - mask.length());
        return new FixedInput(mask.append(free), values.append(free));
    }
}
