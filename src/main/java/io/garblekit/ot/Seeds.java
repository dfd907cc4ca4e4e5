package io.garblekit.ot;

import io.garblekit.concurrent.Resources;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The base OTs' keys of one side, and how far their streams are used. No counter is ever used twice. */
final class Seeds implements AutoCloseable {
    static final int COLUMNS = 128;

    private final Toolkit toolkit;
    private final Domain domain;
    private final boolean checked;
    private final Arena arena;
    private final Buffer keys;
    private final Resources sources = new Resources();
    private long blocksUsed;
    private boolean closed;

    Seeds(Toolkit toolkit, Domain domain, int keysPerColumn, boolean checked) {
        this.toolkit = toolkit;
        this.domain = domain;
        this.checked = checked;
        this.arena = toolkit.arena();
        this.keys = arena.blocks(keysPerColumn * COLUMNS);
    }

    Buffer keys() {
        return keys;
    }

    /** Keeps the bits with the keys, to be wiped with them. */
    Buffer keep(Bits secret) {
        return arena.copyOf(secret);
    }

    /** Opens a source of rows that rests on these keys, and is closed with them. */
    synchronized <T extends AutoCloseable> T adopt(Supplier<T> opening) {
        requireOpen();
        return sources.add(Resources.getOrUndo(opening, this::close));
    }

    /** Sets aside the streams for so many OTs, and makes a batch of their matrix, with an arena for the time being. */
    synchronized <B> B extend(int count, BiFunction<Matrix, Arena, B> filling) {
        requireOpen();
        if (count < 0 || count > OtExtension.MAX_BATCH) {
            throw new IllegalArgumentException("one batch holds at most " + OtExtension.MAX_BATCH + " OTs");
        }
        Matrix matrix = new Matrix(toolkit, domain, blocksUsed, count, checked);
        blocksUsed += matrix.blocks();
        try (Arena scratch = toolkit.arena()) {
            return Resources.getOrUndo(
                    () -> filling.apply(matrix, scratch), () -> Resources.closeAll(List.of(matrix, this)));
        }
    }

    /** Runs a step of the protocol, and destroys the keys if it fails in any way. */
    synchronized void use(Runnable step) {
        requireOpen();
        Resources.runOrUndo(step, this::close);
    }

    @Override
    public synchronized void close() {
        closed = true;
        sources.close();
        arena.close();
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("these OT seeds were destroyed; start again from fresh base OTs");
        }
    }
}
