package io.garblekit.kernel.portable;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.GateKernel;
import io.garblekit.kernel.ShareKernel.Gates;
import io.garblekit.memory.Buffer;

/** The gates of authenticated garbling, one copy of a gate at a time. */
final class PortableMaskedGates implements Segment.Visitor {
    private static final int BLOCK = Buffer.BLOCK;
    private static final Block ONE = new Block(1, 0);

    /** Handles one copy of an AND gate, and returns what its output's slot gets. */
    private interface And {
        Block apply(int item, Block a, Block b);
    }

    private final Gates gates;
    private final boolean addsNegations;
    private final And and;
    private int item;

    private PortableMaskedGates(Gates gates, boolean addsNegations, And and) {
        this.gates = gates;
        this.addsNegations = addsNegations;
        this.and = and;
    }

    static void trace(Gates gates) {
        run(gates, true, (item, a, b) -> {
            a.writeTo(gates.left().item(item, BLOCK));
            b.writeTo(gates.right().item(item, BLOCK));
            return Block.at(gates.outputs(), item);
        });
    }

    static void garble(Gates gates, Buffer products, Buffer hashKey, long firstIndex, Block delta) {
        BlockCipher aes = cipherFor(gates, products, hashKey);
        run(gates, false, (item, a, b) -> {
            aes.setKey(hashKey.getLong(0) ^ (firstIndex + item), hashKey.getLong(8));
            Block ofA = aes.hash(a);
            Block ofB = aes.hash(b.xor(ONE));
            Buffer first = gates.right().item(item, BLOCK);
            Buffer second = gates.left().item(item, BLOCK);
            Block.of(first).xor(ofA).xor(aes.hash(a.xor(delta))).writeTo(first);
            Block.of(second)
                    .xor(ofB)
                    .xor(aes.hash(b.xor(ONE).xor(delta)))
                    .xor(a)
                    .writeTo(second);
            Block label = ofA.xor(ofB).xor(Block.at(products, item));
            label.writeTo(gates.outputs().item(item, BLOCK));
            return new Block(label.low() & ~1L, label.high());
        });
        aes.wipe();
    }

    static void evaluate(Gates gates, Buffer products, Buffer hashKey, long firstIndex) {
        BlockCipher aes = cipherFor(gates, products, hashKey);
        run(gates, false, (item, a, b) -> {
            aes.setKey(hashKey.getLong(0) ^ (firstIndex + item), hashKey.getLong(8));
            Block label = aes.hash(a)
                    .xor(aes.hash(b.xor(ONE)))
                    .xor(Block.at(products, item))
                    .xor(Block.at(gates.right(), item).and(a.colourMask()))
                    .xor(Block.at(gates.left(), item).xor(a).and(b.colourMask()));
            a.writeTo(gates.left().item(item, BLOCK));
            b.writeTo(gates.right().item(item, BLOCK));
            label.writeTo(gates.outputs().item(item, BLOCK));
            return label;
        });
        aes.wipe();
    }

    @Override
    public void xor(int a, int b, int out) {
        for (int copy = 0; copy < gates.copies(); copy++) {
            Block.of(slot(a, copy)).xor(Block.of(slot(b, copy))).writeTo(slot(out, copy));
        }
    }

    @Override
    public void and(int a, int b, int out, int negations, int position) {
        for (int copy = 0; copy < gates.copies(); copy++) {
            and.apply(item++, operand(a, negations & 1, copy), operand(b, negations >>> 1, copy))
                    .writeTo(slot(out, copy));
        }
    }

    private static BlockCipher cipherFor(Gates gates, Buffer products, Buffer hashKey) {
        Sizes.require(products.size() == gates.outputs().size() && hashKey.size() == BLOCK);
        return new BlockCipher(1);
    }

    private static void run(Gates gates, boolean addsNegations, And and) {
        int copies = gates.copies();
        int bytes = gates.outputs().size();
        Sizes.require(copies == 1 || copies == GateKernel.LANES);
        Sizes.require(Sizes.items(gates.slots(), copies * BLOCK) >= Segment.RESERVED_SLOTS);
        Sizes.require(bytes % (copies * BLOCK) == 0
                && gates.left().size() == bytes
                && gates.right().size() == bytes);
        Sizes.run(gates.segment(), new PortableMaskedGates(gates, addsNegations, and));
    }

    private Block operand(int slot, int constant, int copy) {
        Block value = Block.of(slot(slot, copy));
        return addsNegations ? value.xor(Block.of(slot(constant, copy))) : value;
    }

    private Buffer slot(int number, int copy) {
        return gates.slots().item(number * gates.copies() + copy, BLOCK);
    }
}
