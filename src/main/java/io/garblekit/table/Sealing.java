package io.garblekit.table;

import io.garblekit.circuit.ByteString;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.RowArray;
import io.garblekit.circuit.UInt;
import io.garblekit.circuit.Wires;
import io.garblekit.circuit.library.Aes;
import io.garblekit.memory.Bits;
import io.garblekit.security.JdkCrypto;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts rows that leave the circuit before its last input has come, with AES in counter mode. The key is the XOR of a
 * random input of each party, and leaves last, only if all checks have passed. So nobody sees a row before its own input is fixed.
 */
final class Sealing {
    static final int KEY_BITS = 128;

    private static final int BLOCK_BYTES = 16;
    private static final String ROUND_KEYS = "#round-keys";

    private Sealing() {}

    /** Returns AES's round keys, of which the first is the key itself. */
    static RowArray roundKeysOf(Workspace space, List<RowArray> shares) {
        RowArray roundKeys = space.loops.array(1, 11 * KEY_BITS);
        space.once(
                shares,
                List.of(roundKeys),
                (builder, given) -> Aes.expand(builder.bytesOf(
                                given.stream().reduce(Wires::xor).orElseThrow()))
                        .wires());
        return roundKeys;
    }

    /** A row's counter blocks have its number in the first four bytes, and their own in the last four. */
    static void write(RowStream table, RowArray roundKeys, List<RowArray> targets) {
        Schema schema = table.schema();
        table.beside(
                        roundKeys,
                        (row, keys) -> row.with(ROUND_KEYS, row.builder().bytesOf(keys)))
                .pass(
                        Integer.SIZE,
                        targets,
                        (rows, carry) -> rows.stream()
                                .map(row -> {
                                    UInt number = carry.next(Integer.SIZE).asUnsigned();
                                    carry.keep(number.add(1));
                                    Wires pad = Wires.of();
                                    while (pad.width() < schema.width()) {
                                        byte[] rest = ByteBuffer.allocate(BLOCK_BYTES - Integer.BYTES)
                                                .putInt(Long.BYTES, pad.width() / KEY_BITS)
                                                .array();
                                        pad = pad.append(Aes.encrypt(
                                                        row.get(ROUND_KEYS, ByteString.class),
                                                        number.toBytes()
                                                                .append(row.builder()
                                                                        .constant(rest)))
                                                .wires());
                                    }
                                    return row.clearedIfAbsent(schema.names())
                                            .wiresAs(schema)
                                            .xor(pad.slice(0, schema.width()));
                                })
                                .toList());
    }

    /** Returns the pad of each row, in the clear. */
    static IntFunction<Bits> pads(Bits key, int width) {
        SecretKeySpec secret = new SecretKeySpec(new Port("key", KEY_BITS, Port.Format.BYTES).toBytes(key), "AES");
        Port pad = new Port("pad", Byte.SIZE * Bits.bytesFor(width), Port.Format.BYTES);
        Cipher aes = JdkCrypto.call("encrypt with AES", () -> Cipher.getInstance("AES/CTR/NoPadding"));
        return row -> JdkCrypto.call("encrypt with AES", () -> {
            aes.init(
                    Cipher.ENCRYPT_MODE,
                    secret,
                    new IvParameterSpec(
                            ByteBuffer.allocate(BLOCK_BYTES).putInt(row).array()));
            return pad.fromBytes(aes.doFinal(new byte[Bits.bytesFor(width)])).slice(0, width);
        });
    }
}
