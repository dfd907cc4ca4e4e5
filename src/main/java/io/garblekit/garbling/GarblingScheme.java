package io.garblekit.garbling;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;
import java.util.List;

/**
 * The operations of garbling with free XOR. The protocols rest on the details of {@link HalfGates}, so that is the only
 * scheme. The same seed gives the same bytes on every kernel, and whether a copy is garbled alone or among others.
 * Results live in the given arena.
 */
public sealed interface GarblingScheme permits HalfGates {
    /** The stream of the generator that {@link #keys} uses up. */
    int KEY_STREAM = 0;

    /** The keys for fewer input bits are the start of those for more. */
    GarblingKeys keys(Prg seeded, int inputBits, Arena arena);

    /** Garbles one copy under each of the keys, and returns their output labels. */
    List<WireLabels> garble(CompiledCircuit circuit, List<GarblingKeys> copies, TableStream sink, Arena arena);

    /** Starts to {@link #garble} at the caller's pace. The pass lives in the arena, and the keys may go. */
    Pass startGarbling(CompiledCircuit circuit, List<GarblingKeys> copies, Arena arena);

    /** Returns the label of each value. */
    Buffer encode(WireLabels wires, Bits values, Arena arena);

    /** Returns each copy's output labels. Wrong tables or labels give garbage, never a failure. */
    List<Buffer> evaluate(CompiledCircuit circuit, List<GarbledInput> copies, TableStream source, Arena arena);

    /** Starts to {@link #evaluate} at the caller's pace. */
    Pass startEvaluating(CompiledCircuit circuit, List<GarbledInput> copies, Arena arena);

    /** A copy to check comes with its keys. One to evaluate has its active labels for those of 0, and zero for Δ. */
    Audit startAuditing(CompiledCircuit circuit, List<GarblingKeys> copies, Arena arena);

    /** Returns what {@link #decode} needs. It reveals the outputs, but nothing of the labels that the evaluator lacks. */
    Bits decoding(WireLabels outputs);

    Bits decode(Buffer outputLabels, Bits decoding);

    /** Returns whether these are the tables and the decoding that the keys give for this circuit. */
    boolean verify(CompiledCircuit circuit, GarblingKeys keys, TableStream source, Bits decoding);

    /** Returns the labels of {@code first}, and after them the labels of its complement. */
    default Buffer encodeBoth(WireLabels wires, Bits first, Arena arena) {
        Buffer pair = arena.blocks(2 * wires.count());
        pair.part(0, 2).copyFrom(encode(wires, first, arena));
        pair.part(1, 2).copyFrom(encode(wires, first.xor(Bits.ones(first.length())), arena));
        return pair;
    }
}
