package io.garblekit.channel;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Buffer;
import java.util.Arrays;

/** A public message whose bytes the receiver knows already, and only has to compare. */
@Internal
public record ExpectedMessage(Step step, byte[] bytes) {
    /** The peer's message has other bytes. */
    public static final class MismatchException extends RuntimeException {
        private final Step step;
        private final byte[] received;

        private MismatchException(Step step, byte[] received) {
            this.step = step;
            this.received = received;
        }

        public Step step() {
            return step;
        }

        public byte[] received() {
            return received;
        }
    }

    /** Throws a {@link MismatchException} unless the peer has sent just these bytes. */
    public void requireEqualTo(Buffer received) {
        if (!Arrays.equals(received.toArray(), bytes)) {
            throw new MismatchException(step, received.toArray());
        }
    }
}
