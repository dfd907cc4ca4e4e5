package io.garblekit.kernel.jni;

import io.garblekit.memory.Buffer;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.LongToIntFunction;
import org.slf4j.LoggerFactory;

/** One of libOTe's senders or receivers, as roles.h describes it. It needs {@link NativeLibrary#LIBOTE} loaded. It is thread-safe. */
public final class LibOteParty implements AutoCloseable {
    private static final Cleaner BACKSTOP = Cleaner.create();

    /** Carries libOTe's messages. */
    public interface Courier {
        /** Returns room for the next message, in either direction. */
        Buffer roomFor(int size);

        void send(Buffer message);

        /** Returns what the peer claims. */
        int receiveSize();

        /** It is only called for a size that libOTe expects. */
        Buffer receive(Buffer message);
    }

    private final long handle;
    private final Cleaner.Cleanable cleanable;
    private boolean closed;

    private LibOteParty(long result) {
        long created = requireSuccess(result);
        this.handle = created;
        this.cleanable = BACKSTOP.register(this, () -> free(created));
    }

    public static LibOteParty softSpoken(boolean sends, Buffer seed) {
        return new LibOteParty(LibOteNatives.newSoftSpoken(sends, seed.nio()));
    }

    public static LibOteParty silent(boolean sends, Buffer seed, int count) {
        return new LibOteParty(LibOteNatives.newSilent(sends, seed.nio(), count));
    }

    public int baseOts() {
        return call(LibOteNatives::baseOts);
    }

    public void sampleBaseChoices(Buffer choices) {
        call(party -> LibOteNatives.sampleBaseChoices(party, choices.nio()));
    }

    public void setBaseOts(Buffer keys, Buffer delta) {
        call(party -> LibOteNatives.setBaseOts(party, keys.nio(), delta.nio()));
    }

    /** Fills the rows. The choices go in or come out, if the party has any. Returns false if libOTe rejected a message. */
    public boolean extend(Buffer rows, Buffer choices, Courier courier) {
        int state = call(party -> LibOteNatives.start(party, rows.size() / Buffer.BLOCK, choices.nio()));
        while (state >= LibOteNatives.WAITING) {
            state = state == LibOteNatives.WAITING ? receive(courier) : send(state, courier);
        }
        if (state == LibOteNatives.REJECTED) {
            return false;
        }
        call(party -> LibOteNatives.finish(party, rows.nio(), choices.nio()));
        return true;
    }

    @Override
    public synchronized void close() {
        closed = true;
        cleanable.clean();
    }

    private int send(int size, Courier courier) {
        Buffer message = courier.roomFor(size);
        int state = call(party -> LibOteNatives.take(party, message.nio()));
        courier.send(message);
        return state;
    }

    private int receive(Courier courier) {
        int size = courier.receiveSize();
        if (call(party -> LibOteNatives.announce(party, size)) != LibOteNatives.WAITING) {
            return LibOteNatives.REJECTED;
        }
        Buffer message = courier.receive(courier.roomFor(size));
        return call(party -> LibOteNatives.feed(party, message.nio()));
    }

    private synchronized int call(LongToIntFunction entry) {
        if (closed) {
            throw new IllegalStateException("this party of libOTe is closed");
        }
        try {
            return (int) requireSuccess(entry.applyAsInt(handle));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private static long requireSuccess(long result) {
        if (result == LibOteNatives.NO_MEMORY) {
            throw new OutOfMemoryError("libOTe is out of native memory");
        } else if (result == LibOteNatives.MISUSED) {
            throw new IllegalStateException("libOTe was given a wrong size, or called out of order");
        }
        return result;
    }

    private static void free(long handle) {
        if (!LibOteNatives.free(handle)) {
            LoggerFactory.getLogger(LibOteParty.class).warn("libOTe did not stop, so its memory is not freed");
        }
    }
}
