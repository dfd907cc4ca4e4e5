package io.garblekit.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Connection;
import io.garblekit.channel.Transport;
import io.garblekit.memory.Buffer;
import io.garblekit.security.CheatingException;
import io.garblekit.security.PeerException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A peer's bytes, of which two messages are expected on each of two substreams. How they are cut up must change nothing. */
final class FrameTarget {
    private static final String STEP = "A";
    private static final int MESSAGES = 4;
    private static final Buffer MESSAGE = Buffer.allocate(4);

    private FrameTarget() {}

    static boolean run(byte[] input, Path scratch) {
        List<String> whole = hear(input, Math.max(1, input.length));
        assertThat(hear(input, 3)).isEqualTo(whole).allMatch(text -> text.matches("[ -~]*"));
        return whole.size() == MESSAGES && whole.get(MESSAGES - 1).matches("\\p{XDigit}+");
    }

    /** The messages in hex, and then the failure. */
    private static List<String> hear(byte[] input, int piece) {
        Connection connection = new Connection(new Sink(), "peer", Duration.ofMinutes(1));
        Channel channel = connection.channel();
        channel.send(STEP, MESSAGE);
        for (int at = 0; at < input.length; at += piece) {
            connection.onBytes(ByteBuffer.wrap(input, at, Math.min(piece, input.length - at)));
        }
        connection.onClosed("the input has ended");
        List<String> heard = new ArrayList<>();
        try {
            while (heard.size() < MESSAGES) {
                Buffer message = channel.substream(heard.size() % 2).receive(STEP, MESSAGE);
                heard.add(HexFormat.of().formatHex(message.toArray()));
            }
        } catch (CheatingException | PeerException e) {
            heard.add(e.getMessage());
        } finally {
            channel.abort("the input has ended");
        }
        return heard;
    }

    private static final class Sink implements Transport {
        @Override
        public void write(Buffer frame, Runnable done) {
            done.run();
        }

        @Override
        public void close() {}
    }
}
