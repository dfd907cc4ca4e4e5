package io.garblekit.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;

/** The JVM's off-heap memory, and its limit. */
@Internal
public final class DirectMemory {
    private static final long ALWAYS_FITS = 64 << 20;
    private static final int PAUSES_FOR_THE_CLEANER = 10;
    private static final Duration PAUSE = Duration.ofMillis(20);

    private DirectMemory() {}

    /** Refuses work that needs so many bytes more than are in use, with the estimate and the remedies. */
    public static void require(long more) {
        require(more, DirectMemory::roomWhenWanting);
    }

    public static void require(long more, LongUnaryOperator roomInJvm) {
        // Asking the JVM is slow the first time, and small batches always fit.
        long room = more > ALWAYS_FITS ? roomInJvm.applyAsLong(more) : Long.MAX_VALUE;
        if (more > room) {
            throw new InvalidInputException(String.format(
                    Locale.ROOT,
                    "this batch needs about %,d MB of memory, and the JVM has %,d MB left. Prepare fewer executions at a"
                            + " time, use fewer threads or a smaller circuit, or raise -XX:MaxDirectMemorySize",
                    more / 1_000_000,
                    room / 1_000_000));
        }
    }

    /** What closed parties had counts as used until it is collected, so a shortage is first met as the JDK meets it. */
    public static long roomWhenWanting(long bytes) {
        if (bytes > room() && bytes <= limit()) {
            System.gc();
            for (int pause = 0; pause < PAUSES_FOR_THE_CLEANER && bytes > room(); pause++) {
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
        return room();
    }

    public static long used() {
        return Pools.DIRECT.stream().mapToLong(BufferPoolMXBean::getMemoryUsed).sum();
    }

    public static long room() {
        return limit() - used();
    }

    private static long limit() {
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
        static final List<BufferPoolMXBean> DIRECT =
                ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .filter(pool -> pool.getName().equals("direct"))
                        .toList();
    }
}
