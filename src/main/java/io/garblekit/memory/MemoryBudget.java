package io.garblekit.memory;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One kind of the JVM's memory, and what each connection has reserved of it. It is thread-safe. */
@Internal
public final class MemoryBudget {
    public static final MemoryBudget OFF_HEAP = new MemoryBudget(
            "memory", "-XX:MaxDirectMemorySize", 64 << 20, JvmMemory::offHeapLimit, JvmMemory::offHeapUsed);

    public static final MemoryBudget HEAP =
            new MemoryBudget("heap", "-Xmx", 8 << 20, Runtime.getRuntime()::maxMemory, JvmMemory::heapUsed);

    private final String kind;
    private final String flag;
    private final long alwaysFits;
    private final LongSupplier limit;
    private final LongSupplier used;

    /** The set is weak, so that a connection which is never closed does not keep its memory for good. The monitor guards it. */
    private final Set<Share> shares = Collections.newSetFromMap(new WeakHashMap<>());

    /** Asking the JVM is slow the first time, so it is not asked while all shares together are within {@code alwaysFits}. */
    MemoryBudget(String kind, String flag, long alwaysFits, LongSupplier limit, LongSupplier used) {
        this.kind = kind;
        this.flag = flag;
        this.alwaysFits = alwaysFits;
        this.limit = limit;
        this.used = used;
    }

    /** Refuses work that needs so many bytes more than are in use now, with the estimate and the remedies. */
    public void require(long bytes) {
        if (!fits(bytes)) {
            throw new InvalidInputException(describeShortage(bytes, room()));
        }
    }

    /** Returns whether so many bytes more than are in use now can be had. It reserves nothing. */
    public boolean fits(long bytes) {
        if (bytes <= alwaysFits) {
            return true;
        }
        collectGarbageFor(bytes);
        return bytes <= room();
    }

    public long room() {
        return limit.getAsLong() - used.getAsLong();
    }

    /** Returns the buffers that the open connections are using. If that keeps growing, there is a leak. */
    public synchronized long buffersLent() {
        return shares.stream()
                .mapToLong(share -> share.sum(MemoryHolder::buffersLent))
                .sum();
    }

    synchronized Share newShare() {
        Share share = new Share();
        shares.add(share);
        return share;
    }

    /** What closed connections had counts as used until it is collected. */
    private void collectGarbageFor(long bytes) {
        if (bytes > room() && bytes <= limit.getAsLong()) {
            JvmMemory.collectGarbageUntil(() -> bytes <= room());
        }
    }

    private String describeShortage(long bytes, long room) {
        return String.format(
                Locale.ROOT,
                "this batch needs about %,d MB of %s, and the JVM has %,d MB left. Prepare fewer executions at a"
                        + " time, use fewer threads or a smaller circuit, or raise %s",
                bytes / 1_000_000,
                kind,
                Math.max(0, room) / 1_000_000,
                flag);
    }

    /** One connection's part of the budget. */
    final class Share {
        private final List<MemoryHolder> holders = new CopyOnWriteArrayList<>();

        // The budget's monitor guards the fields from here on.
        /** What its holders may grow to during the running call; 0 between calls. */
        private long reserved;

        private Object computation = new Object();

        void add(MemoryHolder holder) {
            holders.add(holder);
        }

        /** The parties of one computation in one JVM need their memory at the same time, so neither waits for the other. */
        void belongTo(Object key) {
            synchronized (MemoryBudget.this) {
                computation = key;
            }
        }

        /** Reserves so many bytes beyond those in use. {@code pause} waits a little, and returns whether to try again. */
        void reserve(long bytes, BooleanSupplier pause) {
            long total = sum(MemoryHolder::bytesInUse) + bytes;
            for (boolean first = true; !tryReserve(total); first = false) {
                reclaimFor(total, first);
                if (tryReserve(total)) {
                    return;
                }
                requireCanEverFit(total, bytes);
                if (!pause.getAsBoolean()) {
                    throw InvalidInputException.temporary(String.format(
                            Locale.ROOT,
                            "this batch needs about %,d MB of %s, which other connections did not give up in time."
                                    + " Run fewer at once, or raise the timeout or %s",
                            bytes / 1_000_000,
                            kind,
                            flag));
                }
            }
        }

        void release() {
            synchronized (MemoryBudget.this) {
                reserved = 0;
            }
        }

        void close() {
            synchronized (MemoryBudget.this) {
                shares.remove(this);
            }
        }

        private boolean tryReserve(long total) {
            synchronized (MemoryBudget.this) {
                long growth = growthOfAll(total);
                boolean fits =
                        total <= Math.max(reserved, held()) || growth + heldByAll() <= alwaysFits || growth <= room();
                if (fits) {
                    reserved = Math.max(reserved, total);
                }
                return fits;
            }
        }

        /** A collection stops every thread, so after the first it is repeated only if the shares leave enough room. */
        private void reclaimFor(long total, boolean first) {
            long wanted;
            synchronized (MemoryBudget.this) {
                others().filter(other -> other.reserved == 0)
                        .forEach(idle -> idle.holders.forEach(MemoryHolder::dropUnused));
                long growth = growthOfAll(total);
                boolean mayFit = growth + heldByAll() <= limit.getAsLong();
                wanted = mayFit ? growth : first ? total - held() : 0;
            }
            collectGarbageFor(wanted);
        }

        private void requireCanEverFit(long total, long bytes) {
            synchronized (MemoryBudget.this) {
                long ofOthers = others().mapToLong(other -> other.computation.equals(computation)
                                ? -other.growthTo(other.reserved)
                                : Math.max(other.held(), other.reserved))
                        .sum();
                long most = Math.min(limit.getAsLong(), room() + held() + ofOthers);
                if (total > most) {
                    throw new InvalidInputException(describeShortage(bytes, most - (total - bytes)));
                }
            }
        }

        /** Returns what the JVM must still find if this share grows to so much, and the others to what they have reserved. */
        private long growthOfAll(long total) {
            return growthTo(total)
                    + others().mapToLong(other -> other.growthTo(other.reserved))
                            .sum();
        }

        private long growthTo(long total) {
            return Math.max(0, total - held());
        }

        private long heldByAll() {
            return shares.stream().mapToLong(Share::held).sum();
        }

        private Stream<Share> others() {
            return shares.stream().filter(other -> !other.equals(this));
        }

        private long held() {
            return sum(MemoryHolder::bytesHeld);
        }

        long sum(ToLongFunction<MemoryHolder> bytes) {
            return holders.stream().mapToLong(bytes).sum();
        }
    }
}
