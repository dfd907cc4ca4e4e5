package io.garblekit.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.garblekit.annotation.Internal;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The JVM's off-heap memory, and its limit. */
@Internal
public final class DirectMemory {
    private DirectMemory() {}

    public static long used() {
        return Pools.DIRECT.stream().mapToLong(BufferPoolMXBean::getMemoryUsed).sum();
    }

    static long limit() {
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
