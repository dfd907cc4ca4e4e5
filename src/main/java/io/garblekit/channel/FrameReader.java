package io.garblekit.channel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.garblekit.concurrent.Resources;
import io.garblekit.security.CheatingException;
import io.garblekit.security.PeerException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Parses the peer's bytes as they come, in pieces of any size. It allocates nothing on the peer's word. */
final class FrameReader {
    /** The methods throw {@link CheatingException} if the peer breaks flow control. */
    interface Handler {
        /** The data are the remaining bytes of a view of what was read. The {@code page} is the one that holds them, if any. */
        void onData(int substream, ByteBuffer bytes, Pages.@Nullable Page page);

        void onCredit(int substream, int amount);

        void onReceipt(int total);

        void onReceiptRequest();

        void onEnd(String reason);
    }

    private final Handler handler;
    private final ByteBuffer header = ByteBuffer.allocate(Frame.HEADER).order(ByteOrder.LITTLE_ENDIAN);
    private final StringBuilder reason = new StringBuilder();
    private @Nullable Frame frame;
    private int payloadLeft;
    private boolean ended;

    FrameReader(Handler handler) {
        this.handler = handler;
    }

    /** After the last frame, or any failure, all further bytes are ignored. */
    void read(ByteBuffer bytes, Pages.@Nullable Page page) {
        Resources.runOrUndo(() -> readFrames(bytes, page), () -> ended = true);
    }

    private void readFrames(ByteBuffer bytes, Pages.@Nullable Page page) {
        while (bytes.hasRemaining() && !ended) {
            if (frame == null) {
                readHeaderByte(bytes.get());
            } else {
                readPayload(frame, bytes, page);
            }
            if (frame != null && payloadLeft == 0) {
                finish(frame);
            }
        }
    }

    private void readHeaderByte(byte next) {
        if (!header.put(next).hasRemaining()) {
            Frame parsed = Frame.parse(header.clear());
            CheatingException.unless(parsed.isWellFormed(), "the peer sent a malformed frame");
            frame = parsed;
            payloadLeft = parsed.payloadBytes();
        }
    }

    private void readPayload(Frame current, ByteBuffer bytes, Pages.@Nullable Page page) {
        int length = Math.min(payloadLeft, bytes.remaining());
        ByteBuffer piece = bytes.duplicate().limit(bytes.position() + length);
        bytes.position(bytes.position() + length);
        payloadLeft -= length;
        if (current.type() == Frame.DATA) {
            handler.onData(current.substream(), piece, page);
        } else {
            reason.append(ISO_8859_1.decode(piece));
        }
    }

    private void finish(Frame complete) {
        frame = null;
        switch (complete.type()) {
            case Frame.CREDIT -> handler.onCredit(complete.substream(), complete.value());
            case Frame.RECEIPT -> handler.onReceipt(complete.value());
            case Frame.RECEIPT_REQUEST -> handler.onReceiptRequest();
            case Frame.END -> {
                ended = true;
                handler.onEnd(PeerException.printable(reason.toString()));
            }
            default -> {
                // Data has been handed on as it came.
            }
        }
    }
}
