package io.garblekit.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.garblekit.annotation.Internal;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Asks the JVM how much memory is in use, and makes it give back what is not. */
@Internal
public final class JvmMemory {
    private static final int PAUSES_FOR_THE_CLEANER = 10;
    private static final Duration PAUSE = Duration.ofMillis(20);

    private JvmMemory() {}

    /** Off-heap memory is freed on another thread, soon after its owners are collected. Java offers no way to wait for that. */
    public static void collectGarbageUntil(BooleanSupplier enough) {
        collectGarbage();
        for (int pause = 0; pause < PAUSES_FOR_THE_CLEANER && !enough.getAsBoolean(); pause++) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** What a closed connection had off the heap counts as used until this, or the JVM itself, collects it. */
    public static void collectGarbage() {
        System.gc();
    }

    public static long heapUsed() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    public static long offHeapUsed() {
        return Pools.DIRECT.stream().mapToLong(BufferPoolMXBean::getMemoryUsed).sum();
    }

    static long offHeapLimit() {
        return Pools.LIMIT;
    }

    private static long readLimit() {
        long flag;
        try {
            flag = Long.parseLong(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption("MaxDirectMemorySize")
                    .getValue());
        } catch (IllegalArgumentException | LinkageError notHotSpot) {
            flag = 0;
        }
        return flag > 0 ? flag : Runtime.getRuntime().maxMemory();
    }

    private static final class Pools {
        static final long LIMIT = readLimit();

        static final List<BufferPoolMXBean> DIRECT =
                ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .filter(pool -> pool.getName().equals("direct"))
                        .toList();
    }
}
