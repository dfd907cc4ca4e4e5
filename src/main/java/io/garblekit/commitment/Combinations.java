package io.garblekit.commitment;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;

/**
 * 128 random XOR-combinations of commitments: each row of each block is an element of GF(2^128), and every block has an
 * independent coefficient. Powers of one coefficient by squaring would repeat, and let equal errors cancel. It is thread-safe.
 */
final class Combinations {
    /** Keeps a transposed piece within the second-level cache. */
    static final int PIECE_BLOCKS = 48;

    static final int PIECE = 128 * PIECE_BLOCKS;

    private final Toolkit toolkit;
    private final XorCode code;
    private final Prg coefficients;
    private final XorCode.Rows sums;

    Combinations(Toolkit toolkit, XorCode code, Domain domain, Buffer challenge, Arena arena) {
        this.toolkit = toolkit;
        this.code = code;
        this.coefficients = toolkit.prg(domain, challenge, arena);
        this.sums = code.newRows(1, arena);
    }

    /** Each block of a sum needs a place of its own: a stream, and a number within it. */
    void add(XorCode.Rows rows, int stream, long firstBlock) {
        try (Arena arena = toolkit.arena()) {
            Buffer part = arena.take(sums.used().size());
            toolkit.kernel()
                    .linear()
                    .gf128Sums(rows.used(), coefficients(stream, firstBlock, rows.blocks(), arena), part);
            addOnce(part);
        }
    }

    /** Returns the next free place in the stream. */
    long add(Buffer items, int stream, long firstBlock) {
        int count = code.count(items);
        for (int done = 0; done < count; done += PIECE) {
            try (Arena arena = toolkit.arena()) {
                Buffer piece = items.slice(done * code.itemBytes(), Math.min(PIECE, count - done) * code.itemBytes());
                add(code.toRows(piece, toolkit.kernel(), arena), stream, firstBlock + done / 128);
            }
        }
        return firstBlock + XorCode.blocksFor(count);
    }

    /** Adds them with the coefficient 1, so that no challenge can cancel them. */
    void addBlinders(XorCode.Rows block) {
        addOnce(block.used());
    }

    Buffer coefficients(int stream, long firstBlock, int blocks, Arena arena) {
        Buffer drawn = arena.blocks(blocks);
        coefficients.xorInto(stream, firstBlock * Buffer.BLOCK, drawn);
        return drawn;
    }

    XorCode.Rows sums() {
        return sums;
    }

    private synchronized void addOnce(Buffer part) {
        toolkit.xor(sums.used(), part);
    }
}
