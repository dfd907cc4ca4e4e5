package io.garblekit.memory;

import static io.garblekit.testing.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real pools in a budget of 10 MiB of each kind. */
class MemoryAccountTest {
    private static final int MIB = 1 << 20;
    private static final Duration PATIENT = Duration.ofMinutes(1);

    private final List<BufferPool> pools = new CopyOnWriteArrayList<>();
    private final MemoryBudget offHeap = new MemoryBudget(
            "memory",
            "-XX:MaxDirectMemorySize",
            0,
            () -> 10 * MIB,
            () -> pools.stream().mapToLong(BufferPool::bytesHeld).sum());
    private final MemoryBudget heap = new MemoryBudget("heap", "-Xmx", 0, () -> 10 * MIB, () -> 0);

    /** A budget forgets the accounts that nobody keeps. */
    private final List<MemoryAccount> open = new CopyOnWriteArrayList<>();

    private final AtomicInteger pauses = new AtomicInteger();
    private final AtomicBoolean ended = new AtomicBoolean();

    @ParameterizedTest
    @CsvSource({"6, 0", "0, 6"})
    void workThatFitsAloneWaitsForTheOther(long offHeapMib, long heapMib) {
        MemoryAccount first = account(PATIENT);
        first.reserve(offHeapMib * MIB, heapMib * MIB);
        CompletableFuture<Outcome<Object>> second = reserveInTheBackground(offHeapMib, heapMib);
        soon().until(() -> pauses.get() > 1);
        assertThat(second).isNotDone();

        first.release();
        second.join().get();
    }

    @Test
    void whatAReservationHasAllocatedIsNotCountedTwice() {
        MemoryAccount first = account(PATIENT);
        BufferPool pool = poolOf(first);
        first.reserve(6 * MIB, 0);
        Buffer chunk = pool.acquire(4 * MIB);

        account(Duration.ZERO).reserve(4 * MIB, 0);
        assertThatThrownBy(() -> account(Duration.ZERO).reserve(5 * MIB, 0))
                .isInstanceOfSatisfying(
                        InvalidInputException.class,
                        e -> assertThat(e.isTemporary()).isTrue())
                .hasMessageContaining("other connections did not give up in time");
        pool.release(chunk, 0);
    }

    @Test
    void anIdleConnectionGivesUpWhatItKeepsForReuse() {
        MemoryAccount idle = account(PATIENT);
        BufferPool pool = poolOf(idle);
        pool.release(pool.acquire(8 * MIB), 0);

        account(Duration.ZERO).reserve(2 * MIB, 0);
        assertThat(pool.bytesHeld()).isEqualTo(8 * MIB);
        account(Duration.ZERO).reserve(6 * MIB, 0);
        assertThat(pool.bytesHeld()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"11, 0, -XX:MaxDirectMemorySize", "0, 11, -Xmx"})
    void whatCanNeverFitIsRefusedWithoutWaiting(long offHeapMib, long heapMib, String flag) {
        account(PATIENT).reserve(MIB, MIB);
        assertThatThrownBy(() -> account(PATIENT).reserve(offHeapMib * MIB, heapMib * MIB))
                .hasMessageContainingAll("needs about 11 MB", flag);
        assertThat(pauses).hasValue(0);
    }

    @Test
    void thePartiesOfOneComputationDoNotWaitForEachOther() {
        MemoryAccount garbler = account(PATIENT);
        MemoryAccount evaluator = account(PATIENT);
        List.of(garbler, evaluator).forEach(party -> party.belongTo("one computation"));
        garbler.reserve(6 * MIB, 0);

        assertThatThrownBy(() -> evaluator.reserve(6 * MIB, 0)).hasMessageContaining("the JVM has 4 MB left");
        assertThat(pauses).hasValue(0);
    }

    @Test
    void closingTheConnectionEndsTheWait() {
        account(PATIENT).reserve(6 * MIB, 0);
        CompletableFuture<Outcome<Object>> waiting = reserveInTheBackground(6, 0);
        ended.set(true);
        assertThat(waiting.join().failure()).isInstanceOf(PeerException.class);
    }

    private CompletableFuture<Outcome<Object>> reserveInTheBackground(long offHeapMib, long heapMib) {
        return Outcome.start(() -> {
            account(PATIENT).reserve(offHeapMib * MIB, heapMib * MIB);
            return this;
        });
    }

    private MemoryAccount account(Duration patience) {
        MemoryAccount account = new MemoryAccount(offHeap, heap, patience, () -> {
            pauses.incrementAndGet();
            return ended.get();
        });
        open.add(account);
        return account;
    }

    private BufferPool poolOf(MemoryAccount account) {
        BufferPool pool = new BufferPool();
        pools.add(pool);
        account.add(pool);
        return pool;
    }
}
