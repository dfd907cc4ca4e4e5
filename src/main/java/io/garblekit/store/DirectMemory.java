package io.garblekit.store;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The JVM's limit on off-heap memory. */
final class DirectMemory {
    private static final int PAUSES_FOR_THE_CLEANER = 10;
    private static final Duration PAUSE = Duration.ofMillis(20);

    private DirectMemory() {}

    /** What closed parties had counts as used until it is collected, so a shortage is first met as the JDK meets it. */
    static long roomWhenWanting(long bytes) {
        if (bytes > room() && bytes <= limit()) {
            System.gc();
            for (int pause = 0; pause < PAUSES_FOR_THE_CLEANER && bytes > room(); pause++) {
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
        return room();
    }

    static long room() {
        long used = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        return limit() - used;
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
