package io.garblekit.cli;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** This JVM's memory outside its heap, as the benchmarks report it. */
final class OffHeap {
    private static final List<BufferPoolMXBean> POOLS = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class);

    private OffHeap() {}

    static long bytes() {
        return POOLS.stream().mapToLong(BufferPoolMXBean::getMemoryUsed).sum();
    }
}
