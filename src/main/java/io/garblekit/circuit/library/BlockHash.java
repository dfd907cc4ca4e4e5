package io.garblekit.circuit.library;

import io.garblekit.circuit.ByteString;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.UInt;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The padding and chaining that SHA-256, SHA-1 and MD5 share, around their rounds. The start is given as hex words. */
record BlockHash(String start, boolean bigEndian, BiFunction<List<UInt>, List<UInt>, List<UInt>> rounds) {
    private static final String MD_START = "67452301efcdab8998badcfe10325476";

    static final BlockHash SHA_256 = new BlockHash(HashRounds.sha256Start(), true, HashRounds::sha256);
    static final BlockHash SHA_1 = new BlockHash(MD_START + "c3d2e1f0", true, HashRounds::sha1);
    static final BlockHash MD5 = new BlockHash(MD_START, false, HashRounds::md5);

    private static final int BLOCK = 64;
    private static final int WORD = 4;

    /** The first and last blocks are built in place, where their constants fold. Those between are calls. */
    ByteString digest(CircuitBuilder builder, ByteString message) {
        ByteString padded = message.append(builder.constant(padding(message.length())));
        int blocks = padded.length() / BLOCK;
        ByteString state = compress(initialState(builder), padded.slice(0, BLOCK));
        if (blocks > 2) {
            Circuit compression = compression();
            for (int i = 1; i < blocks - 1; i++) {
                state = state.with(builder.call(compression, state, padded.slice(BLOCK * i, BLOCK)));
            }
        }
        return blocks == 1 ? state : compress(state, padded.slice(BLOCK * (blocks - 1), BLOCK));
    }

    /** Computes RFC 2104's HMAC, for a key of at most one block. */
    ByteString hmac(CircuitBuilder builder, ByteString key, ByteString message) {
        ByteString block = key.append(builder.constant(new byte[BLOCK - key.length()]));
        ByteString inner =
                digest(builder, block.xor(builder.constant(repeated(0x36))).append(message));
        return digest(builder, block.xor(builder.constant(repeated(0x5c))).append(inner));
    }

    Circuit compression() {
        CircuitBuilder builder = new CircuitBuilder();
        ByteString next = compress(builder.bytes("state", start.length() / 2), builder.bytes("block", BLOCK));
        return builder.output("next", next).build();
    }

    private ByteString compress(ByteString state, ByteString block) {
        List<UInt> before = words(state);
        List<UInt> after = rounds.apply(before, words(block));
        return join(IntStream.range(0, before.size())
                .mapToObj(i -> before.get(i).add(after.get(i)).toBytes()));
    }

    private ByteString initialState(CircuitBuilder builder) {
        ByteString words = builder.constant(HexFormat.of().parseHex(start));
        return join(IntStream.range(0, words.length() / WORD).mapToObj(i -> words.slice(WORD * i, WORD)));
    }

    private byte[] padding(int messageBytes) {
        ByteBuffer padding = ByteBuffer.allocate(1 + Math.floorMod(BLOCK - 9 - messageBytes, BLOCK) + Long.BYTES);
        padding.order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        return padding.put((byte) 0x80)
                .putLong(padding.capacity() - Long.BYTES, 8L * messageBytes)
                .array();
    }

    private List<UInt> words(ByteString bytes) {
        return IntStream.range(0, bytes.length() / WORD)
                .mapToObj(i -> inOrder(bytes.slice(WORD * i, WORD)).toUnsigned())
                .toList();
    }

    private ByteString join(Stream<ByteString> bigEndianWords) {
        return bigEndianWords.map(this::inOrder).reduce(ByteString::append).orElseThrow();
    }

    private ByteString inOrder(ByteString word) {
        return bigEndian ? word : word.reverse();
    }

    private static byte[] repeated(int value) {
        byte[] block = new byte[BLOCK];
        Arrays.fill(block, (byte) value);
        return block;
    }
}
