package io.garblekit.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.garblekit.annotation.Internal;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The JVM's off-heap memory, and its limit. */
@Internal
public final class DirectMemory {
    private static final int PAUSES_FOR_THE_CLEANER = 10;
    private static final Duration PAUSE = Duration.ofMillis(20);
    private static final List<BufferPoolMXBean> POOLS =
            ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                    .filter(pool -> pool.getName().equals("direct"))
                    .toList();

    private DirectMemory() {}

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
        return POOLS.stream().mapToLong(BufferPoolMXBean::getMemoryUsed).sum();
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
}
