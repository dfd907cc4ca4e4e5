package io.garblekit.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.memory.Buffer;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Outcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Feeds a connection bytes that no honest peer sends. */
class HostileFramesTest {
    private final AtomicLong written = new AtomicLong();
    private final AtomicBoolean closed = new AtomicBoolean();
    /** Accepts frames and never finishes writing them, like a peer that does not read. */
    private final Connection connection = new Connection(
            new Transport() {
                @Override
                public void write(Buffer frame, Runnable done) {
                    written.addAndGet(frame.size());
                    afterWrite.accept(frame.size() - Frame.HEADER);
                }

                @Override
                public void close() {
                    closed.set(true);
                }
            },
            "peer",
            Duration.ofMillis(300));

    private IntConsumer afterWrite = length -> {};

    @ParameterizedTest
    @CsvSource({
        "0, 0, 1, malformed",
        "1, 64, 1, malformed",
        "1, 256, 1, malformed",
        "1, 0, 0, malformed",
        "1, 0, -1, malformed",
        "1, 0, 2000000000, malformed",
        "3, 0, 257, malformed",
        "3, 0, -1, malformed",
        "2, 0, -5, malformed",
        "6, 0, 0, malformed",
        "5, 0, 1, malformed",
        "4, 0, 1, confirmed more than was sent",
        "2, 0, 1, acknowledged more than was sent"
    })
    void aBadHeaderEndsTheConnection(int type, int substream, int value, String check) {
        feed(new Frame(type, substream, value), 0);
        Outcome.of(() -> connection.channel().receive("any", Buffer.allocate(1)))
                .assertCaughtCheating(check);
        assertThat(closed).isTrue();
    }

    @Test
    void aFrameHasAtMost128KibWithItsHeader() {
        int payload = 128 * 1024 - Frame.HEADER;
        feed(new Frame(Frame.DATA, 1, payload), payload);
        assertThat(connection.isOpen()).isTrue();
        feed(new Frame(Frame.DATA, 1, payload + 1), 0);
        Outcome.of(() -> connection.channel().receive("any", Buffer.allocate(1)))
                .assertCaughtCheating("malformed");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aFloodBeyondTheWindowsAndTheOverdraftIsCheating(int substreams) {
        int frameBytes = 1 << 15;
        for (int frame = 0; frame < ((substreams + 16) << 20) / frameBytes; frame++) {
            feed(new Frame(Frame.DATA, 1 + frame % substreams, frameBytes), frameBytes);
        }
        feed(new Frame(Frame.DATA, 9, frameBytes), frameBytes);
        assertThat(connection.isOpen()).isTrue();
        feed(new Frame(Frame.DATA, 1, 1), 1);
        Outcome.of(() -> connection.channel().receive("any", Buffer.allocate(1)))
                .assertCaughtCheating("flow control");
    }

    @Test
    void creditWithoutReadingDoesNotGrowTheQueue() {
        afterWrite = length -> feed(new Frame(Frame.CREDIT, 0, length), 0);
        assertThatThrownBy(() -> connection.channel().send("large", Buffer.allocate(50_000_000)))
                .isInstanceOf(PeerException.class);
        assertThat(written.get()).isLessThan(5_000_000);
    }

    @Test
    void shortMessagesThatTheLinkHoldsUpTakeLittleMemory() {

        Buffer message = Buffer.allocate(1);
        assertThatThrownBy(() -> IntStream.range(0, 1000)
                        .forEach(unused -> connection.channel().send("short", message)))
                .isInstanceOf(PeerException.class);
        assertThat(connection.pool.buffersLent()).isLessThanOrEqualTo(FrameWriter.MAX_UNWRITTEN_PAGES + 1);
    }

    @Test
    void askingForReceiptsWithoutReadingThemDoesNotGrowTheQueue() {
        for (int request = 0; request < 2 * FrameWriter.MAX_UNWRITTEN_RECEIPTS; request++) {
            feed(new Frame(Frame.RECEIPT_REQUEST, 0, 0), 0);
        }
        assertThat(written.get()).isEqualTo((long) FrameWriter.MAX_UNWRITTEN_RECEIPTS * Frame.HEADER);
    }

    @ParameterizedTest
    @ValueSource(ints = {Frame.RECEIPT, Frame.CREDIT})
    void acknowledgingAByteAtATimeDoesNotExtendTheDeadline(int type) throws InterruptedException {
        connection.channel().send("large", Buffer.allocate(100_000));
        CompletableFuture<Outcome<Buffer>> reader =
                Outcome.start(() -> connection.channel().receive("reply", Buffer.allocate(1)));
        int total = 0;
        while (total < 1000 && !reader.isDone()) {
            total++;
            feed(new Frame(type, 0, type == Frame.RECEIPT ? total : 1), 0);
            Thread.sleep(20);
        }
        assertThat(total).isLessThan(1000);
        assertThat(reader.join().failure()).hasMessageContaining("silent");
    }

    @Test
    void tricklingDoesNotExtendTheDeadline() throws InterruptedException {
        Buffer start = Buffer.allocate(Frame.HEADER + 8);
        new Frame(Frame.DATA, 0, 8).writeTo(start);
        start.putInt(Frame.HEADER, "slow".hashCode());
        start.putInt(Frame.HEADER + 4, 1000);
        connection.onBytes(start.nio());
        CompletableFuture<Outcome<Buffer>> reader =
                Outcome.start(() -> connection.channel().receive("slow", Buffer.allocate(1000)));
        for (int sent = 0; sent < 1000 && !reader.isDone(); sent++) {
            feed(new Frame(Frame.DATA, 0, 1), 1);
            Thread.sleep(20);
        }
        assertThat(reader.join().failure()).hasMessageContaining("silent");
    }

    private void feed(Frame header, int payloadBytes) {
        Buffer frame = Buffer.allocate(Frame.HEADER + payloadBytes);
        header.writeTo(frame);
        // In two pieces, as a socket may deliver it.
        connection.onBytes(frame.slice(0, 3).nio());
        connection.onBytes(frame.slice(3, frame.size() - 3).nio());
    }
}
