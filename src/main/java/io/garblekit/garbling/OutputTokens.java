package io.garblekit.garbling;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;

/**
 * Tokens stand in for output labels wherever a protocol opens, commits to or encrypts under them. Both labels of a wire
 * would give away Δ, and with it the garbler's input; both tokens give away nothing.
 */
public final class OutputTokens {
    private OutputTokens() {}

    /** Returns, for each wire, SHA-256 of domain, wire, label and value, cut to one block. The domain names the circuit. */
    public static Buffer of(Toolkit toolkit, Domain domain, Buffer labels, Bits values, Arena arena) {
        int wires = values.length();
        Buffer tokens = arena.blocks(wires);
        try (Arena scratch = toolkit.arena()) {
            Buffer messages = scratch.blocks(2 * wires);
            toolkit.putColumn(messages, 0, 2, labels);
            for (int wire = 0; wire < wires; wire++) {
                messages.putByte((2 * wire + 1) * Buffer.BLOCK, values.get(wire));
            }
            Buffer digests = scratch.take(wires, Hash.BYTES);
            toolkit.hash().digestEach(domain, messages, digests);
            toolkit.getColumn(digests, 0, 2, tokens);
        }
        return tokens;
    }

    /** Returns the tokens of 0 for all wires, and after them the tokens of 1. */
    public static Buffer both(Toolkit toolkit, Domain domain, WireLabels outputs, Arena arena) {
        Buffer pair = toolkit.pairOf(outputs.zeros(), outputs.delta(), arena);
        Buffer zeros = pair.part(0, 2);
        Buffer ones = pair.part(1, 2);
        zeros.copyFrom(of(toolkit, domain, zeros, Bits.zeros(outputs.count()), arena));
        ones.copyFrom(of(toolkit, domain, ones, Bits.ones(outputs.count()), arena));
        return pair;
    }
}
