package io.garblekit.concurrent;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.function.Supplier;

/** Holds what has been opened. It closes the last one first, and all of them even if one fails. */
public final class Resources implements AutoCloseable {
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    /** Returns what the work gives. If it fails in any way, {@code undo} runs before the failure goes on. */
    public static <T> T getOrUndo(Supplier<T> work, Runnable undo) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            undo.run();
            throw e;
        }
    }

    public static void runOrUndo(Runnable work, Runnable undo) {
        getOrUndo(
                () -> {
                    work.run();
                    return true;
                },
                undo);
    }

    /** Closes all of them in order, even if one fails. */
    public static void closeAll(Collection<? extends AutoCloseable> resources) {
        try (Resources all = new Resources()) {
            resources.forEach(all::addOutermost);
        }
    }

    public <T extends AutoCloseable> T add(T resource) {
        open.addFirst(resource);
        return resource;
    }

    /** Adds a resource that is closed after all the others. */
    public <T extends AutoCloseable> T addOutermost(T resource) {
        open.addLast(resource);
        return resource;
    }

    @Override
    public void close() {
        try {
            while (!open.isEmpty()) {
                open.removeFirst().close();
            }
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        } finally {
            if (!open.isEmpty()) {
                close();
            }
        }
    }
}
