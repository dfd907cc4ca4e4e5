package io.garblekit.channel;

import io.garblekit.memory.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Received bytes that wait to be read. It has a lock of its own, so that copying holds up no other substream. */
final class ByteQueue {
    /** Consecutive bytes of one page: either of the one that they were read into, or of one that they were copied to. */
    private static final class Run {
        final Pages.Page page;
        final int keptBytes;
        int start;
        int end;

        Run(Pages.Page page, int start, int keptBytes) {
            this.page = page;
            this.keptBytes = keptBytes;
            this.start = start;
            this.end = start + keptBytes;
        }
    }

    private final Pages copies;
    private final ReadPages reads;
    private final Deque<Run> runs = new ArrayDeque<>();

    /** The latest run of copied bytes, while it waits. The next copy goes on in the same page. */
    private @Nullable Run lastCopy;

    private volatile int size;
    private boolean closed;

    ByteQueue(Pages copies, ReadPages reads) {
        this.copies = copies;
        this.reads = reads;
    }

    int size() {
        return size;
    }

    /** Adds the remaining bytes. If they are a view of a whole {@code page}, they may stay there. */
    synchronized void add(ByteBuffer bytes, Pages.@Nullable Page page) {
        if (closed) {
            return;
        }
        if (page != null && reads.keep(bytes.remaining())) {
            page.share();
            runs.addLast(new Run(page, bytes.position(), bytes.remaining()));
            size = size + bytes.remaining();
            return;
        }
        for (int from = bytes.position(); from < bytes.limit(); ) {
            Run run = runWithRoom();
            int length = Math.min(run.page.bytes.size() - run.end, bytes.limit() - from);
            run.page.bytes.nio().put(run.end, bytes, from, length);
            run.end += length;
            from += length;
            size = size + length;
        }
    }

    /** Returns false if the queue has been closed meanwhile. */
    synchronized boolean remove(Buffer target, int offset, int count) {
        if (closed) {
            return false;
        }
        size = size - count;
        for (int done = 0; done < count; ) {
            Run run = runs.getFirst();
            int length = Math.min(run.end - run.start, count - done);
            target.put(offset + done, run.page.bytes, run.start, length);
            run.start += length;
            done += length;
            if (run.start == run.end) {
                dropFirst();
            }
        }
        return true;
    }

    /** Gives up what is unread, and drops whatever comes later. */
    synchronized void close() {
        closed = true;
        while (!runs.isEmpty()) {
            dropFirst();
        }
        size = 0;
    }

    private Run runWithRoom() {
        Run run = lastCopy;
        if (run == null || run.end == run.page.bytes.size()) {
            run = new Run(copies.take(), 0, 0);
        } else if (run.equals(runs.getLast())) {
            return run;
        } else {
            run.page.share();
            run = new Run(run.page, run.end, 0);
        }
        runs.addLast(run);
        lastCopy = run;
        return run;
    }

    private void dropFirst() {
        Run run = runs.removeFirst();
        if (run.equals(lastCopy)) {
            lastCopy = null;
        }
        reads.onRunGone(run.keptBytes);
        run.page.spend(run.end);
    }
}
