package io.garblekit.garbling;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Half-gates (Zahur, Rosulek and Evans, 2015) with the MITCCRH hash (Guo, Katz, Wang, Weng and Yu, 2020). */
public non-sealed class HalfGates implements GarblingScheme {
    private final Toolkit toolkit;

    public HalfGates(Toolkit toolkit) {
        this.toolkit = toolkit;
    }

    /** Returns the size of one copy's garbled tables. */
    public static long tableBytes(CompiledCircuit circuit) {
        return circuit.ands() * GateKernel.TABLE_BYTES;
    }

    @Override
    public GarblingKeys keys(Prg seeded, int inputBits, Arena arena) {
        Cursor stream =
                seeded.take(KEY_STREAM, (2 + inputBits) * Buffer.BLOCK, arena).cursor();
        Buffer hashKey = stream.next(Buffer.BLOCK);
        Buffer delta = stream.next(Buffer.BLOCK);
        // The two labels of a wire must differ in their colour, the lowest bit.
        delta.putByte(0, delta.getByte(0) | 1);
        return new GarblingKeys(hashKey, new WireLabels(stream.rest(), delta));
    }

    @Override
    public Pass startGarbling(CompiledCircuit circuit, List<GarblingKeys> copies, Arena arena) {
        return start(GateKernel.Mode.GARBLE, circuit, copies, arena);
    }

    @Override
    public Audit startAuditing(CompiledCircuit circuit, List<GarblingKeys> copies, Arena arena) {
        return start(GateKernel.Mode.AUDIT, circuit, copies, arena);
    }

    private KernelPass start(GateKernel.Mode mode, CompiledCircuit circuit, List<GarblingKeys> copies, Arena arena) {
        KernelPass pass = new KernelPass(toolkit, mode, circuit, copies.size(), arena);
        for (int copy = 0; copy < copies.size(); copy++) {
            GarblingKeys keys = copies.get(copy);
            pass.load(copy, keys.hashKey(), keys.inputs().zeros());
            pass.loadDelta(copy, keys.inputs().delta());
        }
        return pass;
    }

    @Override
    public List<WireLabels> garble(CompiledCircuit circuit, List<GarblingKeys> copies, TableStream sink, Arena arena) {
        try (Arena scratch = toolkit.arena()) {
            Pass pass = startGarbling(circuit, copies, scratch);
            Buffer tables = scratch.takePublic(Math.multiplyExact(copies.size(), Chunk.largest(circuit)));
            Chunk.forEach(circuit, chunk -> {
                pass.advance(chunk, tables);
                stream(sink, chunk, copies.size(), tables);
            });
            return IntStream.range(0, copies.size())
                    .mapToObj(copy -> new WireLabels(
                            pass.outputs(copy, arena), copies.get(copy).inputs().delta()))
                    .toList();
        }
    }

    @Override
    public Buffer encode(WireLabels wires, Bits values, Arena arena) {
        if (values.length() != wires.count()) {
            throw new IllegalArgumentException(values.length() + " values for " + wires.count() + " wires");
        }
        Buffer labels = arena.copyOf(wires.zeros());
        toolkit.kernel().linear().xorWhere(labels, wires.delta(), arena.copyOf(values), values.length());
        return labels;
    }

    @Override
    public Pass startEvaluating(CompiledCircuit circuit, List<GarbledInput> copies, Arena arena) {
        KernelPass pass = new KernelPass(toolkit, GateKernel.Mode.EVALUATE, circuit, copies.size(), arena);
        for (int copy = 0; copy < copies.size(); copy++) {
            pass.load(copy, copies.get(copy).hashKey(), copies.get(copy).labels());
        }
        return pass;
    }

    @Override
    public List<Buffer> evaluate(CompiledCircuit circuit, List<GarbledInput> copies, TableStream source, Arena arena) {
        try (Arena scratch = toolkit.arena()) {
            Pass pass = startEvaluating(circuit, copies, scratch);
            Buffer tables = scratch.takePublic(Math.multiplyExact(copies.size(), Chunk.largest(circuit)));
            Chunk.forEach(circuit, chunk -> {
                stream(source, chunk, copies.size(), tables);
                pass.advance(chunk, tables);
            });
            return IntStream.range(0, copies.size())
                    .mapToObj(copy -> pass.outputs(copy, arena))
                    .toList();
        }
    }

    @Override
    public Bits decoding(WireLabels outputs) {
        return WireLabels.coloursOf(outputs.zeros());
    }

    @Override
    public Bits decode(Buffer outputLabels, Bits decoding) {
        return WireLabels.coloursOf(outputLabels).xor(decoding);
    }

    @Override
    public boolean verify(CompiledCircuit circuit, GarblingKeys keys, TableStream source, Bits decoding) {
        try (Arena arena = toolkit.arena()) {
            Buffer scratch = arena.take(TableStream.CHUNK);
            AtomicBoolean equal = new AtomicBoolean(true);
            TableStream comparison = (copy, offset, expected) -> {
                Buffer claimed = scratch.slice(0, expected.size());
                source.transfer(copy, offset, claimed);
                equal.compareAndSet(true, claimed.contentEquals(expected));
            };
            WireLabels outputs =
                    garble(circuit, List.of(keys), comparison, arena).get(0);
            return equal.get() && decoding(outputs).equals(decoding);
        }
    }

    private static void stream(TableStream stream, Chunk chunk, int copies, Buffer tables) {
        for (int copy = 0; copy < copies && chunk.bytes() > 0; copy++) {
            stream.transfer(copy, chunk.offset(), tables.item(copy, chunk.bytes()));
        }
    }
}
