package io.garblekit.channel.netty;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.garblekit.channel.PartyNames;
import io.garblekit.security.PeerException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/** The first bytes each way. The dialler speaks first; a listener that refuses it answers with an empty {@code to}. */
record Greeting(int version, String from, String to) {
    static final int VERSION = 3;
    static final String MAGIC = "garblekit";
    static final int BYTES = MAGIC.length() + 1 + 2 * PartyNames.MAX_LENGTH;

    static Greeting read(ByteBuf bytes) {
        bytes.skipBytes(MAGIC.length());
        return new Greeting(bytes.readUnsignedByte(), readName(bytes), readName(bytes));
    }

    ByteBuf toBytes() {
        return Unpooled.copiedBuffer(MAGIC + (char) version + pad(from) + pad(to), ISO_8859_1);
    }

    private static String readName(ByteBuf bytes) {
        return PeerException.printable(bytes.readCharSequence(PartyNames.MAX_LENGTH, ISO_8859_1)
                .toString()
                .strip());
    }

    private static String pad(String name) {
        return name + " ".repeat(PartyNames.MAX_LENGTH - name.length());
    }
}
