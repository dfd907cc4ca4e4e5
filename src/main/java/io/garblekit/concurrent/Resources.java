package io.garblekit.concurrent;

import java.util.ArrayDeque;
import java.util.Deque;

/** What a long-lived command has opened. It closes them last first, and all of them even if one fails. */
public final class Resources implements AutoCloseable {
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    public <T extends AutoCloseable> T add(T resource) {
        open.addFirst(resource);
        return resource;
    }

    /** For what should outlast all the others. */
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
