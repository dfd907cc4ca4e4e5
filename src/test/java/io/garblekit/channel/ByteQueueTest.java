package io.garblekit.channel;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.testing.Coins;
import java.io.ByteArrayOutputStream;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ByteQueueTest {
    private final Coins coins = new Coins(1);
    private final BufferPool pool = new BufferPool();
    private final Pages copies = new Pages(pool, Frame.MAX_BYTES);
    private final ReadPages reads = new ReadPages(pool);
    private final ByteQueue queue = new ByteQueue(copies, reads);

    @Test
    void keptAndCopiedRunsComeOutInOrderAndFreeTheirPages() {
        Random random = new Random(2);
        ByteArrayOutputStream added = new ByteArrayOutputStream();
        ByteArrayOutputStream removed = new ByteArrayOutputStream();
        for (int round = 0; round < 300; round++) {
            added.writeBytes(arrive(1 + random.nextInt(random.nextBoolean() ? 100 : 100_000)));
            removed.writeBytes(remove(random.nextInt(queue.size() + 1)));
        }
        removed.writeBytes(remove(queue.size()));
        assertThat(removed.toByteArray()).isEqualTo(added.toByteArray());
        assertThat(reads.pages.bytesOut() + copies.bytesOut()).isZero();
    }

    @Test
    void aPeerThatSendsShortRunsCannotTieUpAPageWithEach() {
        for (int run = 0; run < 1000; run++) {
            arrive(3000);
        }
        assertThat(reads.pages.bytesOut() + copies.bytesOut())
                .isLessThan(queue.size() + ReadPages.MOST_WASTED_BYTES + 2L * ReadPages.PAGE_BYTES);
        queue.close();
        assertThat(reads.pages.bytesOut() + copies.bytesOut()).isZero();
    }

    private byte[] arrive(int length) {
        byte[] bytes = coins.bytes(length);
        Pages.Page page = reads.pages.take();
        queue.add(page.bytes.put(7, bytes).nio().position(7).limit(7 + length), page);
        page.spend(7 + length);
        return bytes;
    }

    private byte[] remove(int length) {
        Buffer target = Buffer.allocate(length);
        assertThat(queue.remove(target, 0, length)).isTrue();
        return target.toArray();
    }
}
