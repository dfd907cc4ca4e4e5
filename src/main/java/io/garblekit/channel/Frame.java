package io.garblekit.channel;

import io.garblekit.memory.Buffer;
import java.nio.ByteBuffer;

/** The eight bytes that start a frame: its type, its substream, two zero bytes, and a length or an amount. */
record Frame(int type, int substream, int value) {
    static final int HEADER = 8;
    static final int MAX_BYTES = 128 << 10;
    static final int MAX_REASON = 256;

    /** {@code value} bytes of a substream follow. */
    static final int DATA = 1;
    /** The peer may send {@code value} more bytes on the substream. */
    static final int CREDIT = 2;
    /** Nothing more will come but a reason of {@code value} bytes, which is empty if all went well. */
    static final int END = 3;

    /** So many bytes of data have arrived, on all substreams together, modulo 2^32. */
    static final int RECEIPT = 4;
    /** The peer must send a receipt at once. */
    static final int RECEIPT_REQUEST = 5;

    static Frame parse(ByteBuffer header) {
        int first = header.getInt(0);
        return new Frame(first & 0xff, first >>> 8, header.getInt(4));
    }

    void writeTo(Buffer frame) {
        frame.putInt(0, type | (substream << 8));
        frame.putInt(4, value);
    }

    int payloadBytes() {
        return type == DATA || type == END ? value : 0;
    }

    boolean isWellFormed() {
        return substream < Channel.SUBSTREAMS
                && switch (type) {
                    case DATA -> value > 0 && value <= MAX_BYTES - HEADER;
                    case CREDIT -> value > 0;
                    case END -> value >= 0 && value <= MAX_REASON;
                    case RECEIPT -> true;
                    case RECEIPT_REQUEST -> value == 0;
                    default -> false;
                };
    }
}
