package io.garblekit.ot;

import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * The bit matrix of one batch: 128 columns, and a row for each OT. It is made in chunks of whole 128-row blocks, each
 * column by column, and then transposed in place. With the check, a whole extra block of rows blinds the sums.
 */
final class Matrix implements AutoCloseable {
    static final Step COLUMNS_STEP = new Step("ot-extension/columns", "OT extension: columns");
    static final Step CHALLENGE_STEP = new Step("ot-extension/challenge", "OT extension: challenge");
    static final Step SUMS_STEP = new Step("ot-extension/sums", "OT extension: sums");

    private static final int CHUNK_BLOCKS = 128;
    private static final int SQUARE_BYTES = Seeds.COLUMNS * Buffer.BLOCK;

    /** Blocks {@code first} to {@code first + blocks} of every column. */
    record Chunk(int first, int blocks, Buffer cells) {
        /** Returns this chunk's part of a vector that is as long as a column. */
        Buffer of(Buffer column) {
            return column.slice(first * Buffer.BLOCK, blocks * Buffer.BLOCK);
        }
    }

    private final Toolkit toolkit;
    private final Domain domain;
    private final long firstBlock;
    private final int count;
    private final boolean checked;
    private final Arena arena;
    private final Buffer cells;
    /** Holds the public key of the rows' hash, and the nonce of the first column's stream. */
    private final Buffer constants;

    private final BitSet spent = new BitSet();
    private boolean closed;

    Matrix(Toolkit toolkit, Domain domain, long firstBlock, int count, boolean checked) {
        this.toolkit = toolkit;
        this.domain = domain;
        this.firstBlock = firstBlock;
        this.count = count;
        this.checked = checked;
        this.arena = toolkit.arena();
        this.cells = arena.take(blocks(), SQUARE_BYTES);
        this.constants = arena.copyOf(domain.child("OT extension").tag());
    }

    int blocks() {
        return (count + 127) / 128 + (checked ? 1 : 0);
    }

    boolean isChecked() {
        return checked;
    }

    /** Returns memory that lives as long as the matrix. */
    Buffer keep(Buffer secret) {
        return arena.copyOf(secret);
    }

    /** Returns the choices, with random ones for the rows that no OT uses. */
    Bits pad(Bits choices) {
        return choices.append(Bits.random(128 * blocks() - choices.length(), toolkit.random()));
    }

    /** Returns the matrix's memory, for a source that makes whole rows. */
    Buffer rows() {
        return cells;
    }

    List<Chunk> chunks() {
        List<Chunk> chunks = new ArrayList<>();
        for (int first = 0; first < blocks(); first += CHUNK_BLOCKS) {
            int blocks = Math.min(CHUNK_BLOCKS, blocks() - first);
            chunks.add(new Chunk(first, blocks, cells.slice(first * SQUARE_BYTES, blocks * SQUARE_BYTES)));
        }
        return chunks;
    }

    /** Returns room for any one chunk. */
    Buffer chunkScratch(Arena scratch) {
        return scratch.take(Math.min(CHUNK_BLOCKS, blocks()), SQUARE_BYTES);
    }

    /** XORs this chunk of each key's stream into its column. The kernel adds the column's number to the nonce. */
    void addStreams(Buffer keys, Chunk chunk, Buffer columns) {
        toolkit.kernel().ciphers().aesCtr(keys, constants.getLong(Buffer.BLOCK), firstBlock + chunk.first(), columns);
    }

    Buffer coefficients(Buffer challenge, Arena scratch) {
        Prg prg = toolkit.prg(domain.child("OT extension check", firstBlock), challenge, scratch);
        return coefficients(prg, blocks(), scratch);
    }

    /** Returns the χ_j of the check. The blinding block's is 1, so that no challenge can cancel it. */
    static Buffer coefficients(Prg prg, int blocks, Arena scratch) {
        Buffer coefficients = prg.take(0, blocks * Buffer.BLOCK, scratch);
        Buffer last = coefficients.item(blocks - 1, Buffer.BLOCK);
        last.wipe();
        last.putByte(0, 1);
        return coefficients;
    }

    /** Hands out rows that have not been used before. */
    synchronized Buffer spendRows(int first, int rows) {
        Objects.checkFromIndexSize(first, rows, count);
        if (closed || !spent.get(first, first + rows).isEmpty()) {
            throw new IllegalStateException("each OT can be used once, and only until its batch is closed");
        }
        spent.set(first, first + rows);
        return cells.slice(first * Buffer.BLOCK, rows * Buffer.BLOCK);
    }

    /** XORs the pad of each row, bound to its index and its choice, into that row's message. */
    void addPads(Buffer rows, int first, Bits choices, Buffer messages) {
        try (Arena scratch = toolkit.arena()) {
            Buffer key = constants.slice(0, Buffer.BLOCK);
            toolkit.kernel().ciphers().hashRows(key, rows, firstBlock * 128 + first, scratch.copyOf(choices), messages);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        arena.close();
    }
}
