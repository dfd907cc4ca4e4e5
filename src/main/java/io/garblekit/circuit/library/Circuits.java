package io.garblekit.circuit.library;

import io.garblekit.circuit.ByteString;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.UInt;
import io.garblekit.circuit.Wires;
import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The built-in circuits. Each call builds its circuit anew, so keep the result. {@link Catalogue} has their names. */
public final class Circuits {
    private static final int AES_BLOCK = 16;
    private static final int HMAC_KEY = 32;

    private Circuits() {}

    /** Returns AES-128 from {@code key} and {@code block} to {@code ciphertext}. */
    public static Circuit aes128() {
        return aes(16, false);
    }

    public static Circuit aes256() {
        return aes(32, false);
    }

    /** Returns AES-128 from {@code key1}, {@code key2} and {@code block} to {@code ciphertext}, under the XOR of the keys. */
    public static Circuit aes128Split() {
        return aes(16, true);
    }

    /** Returns {@link #aes128Split} with the output {@code check}, the encryption of zeros, which shows whether the key has changed. */
    public static Circuit aes128SplitChecked() {
        CircuitBuilder builder = new CircuitBuilder();
        ByteString roundKeys = Aes.expand(builder.bytes("key1", 16).xor(builder.bytes("key2", 16)));
        return builder.output("ciphertext", Aes.encrypt(roundKeys, builder.bytes("block", AES_BLOCK)))
                .output("check", Aes.encrypt(roundKeys, builder.constant(new byte[AES_BLOCK])))
                .build();
    }

    public static Circuit aes256Split() {
        return aes(32, true);
    }

    /** Returns AES-128 from {@code key} and {@code blocks} to {@code ciphertext}, with each block encrypted on its own. */
    public static Circuit aes128Blocks(int blocks) {
        CircuitBuilder builder = new CircuitBuilder();
        UnaryOperator<ByteString> cipher = Aes.keyed(builder, builder.bytes("key", 16));
        ByteString plain = builder.bytes("blocks", AES_BLOCK * blocks);
        List<Wires> encrypted = IntStream.range(0, blocks)
                .mapToObj(
                        i -> cipher.apply(plain.slice(AES_BLOCK * i, AES_BLOCK)).wires())
                .toList();
        return builder.output("ciphertext", builder.bytesOf(Wires.concat(encrypted)))
                .build();
    }

    /** Returns CBC-MAC from {@code key} and {@code message} to {@code tag}. It is a MAC only while one key signs messages of one length. */
    public static Circuit aes128CbcMac(int blocks) {
        CircuitBuilder builder = new CircuitBuilder();
        UnaryOperator<ByteString> cipher = Aes.keyed(builder, builder.bytes("key", 16));
        ByteString message = builder.bytes("message", AES_BLOCK * blocks);
        ByteString tag = builder.constant(new byte[AES_BLOCK]);
        for (int i = 0; i < blocks; i++) {
            tag = cipher.apply(tag.xor(message.slice(AES_BLOCK * i, AES_BLOCK)));
        }
        return builder.output("tag", tag).build();
    }

    /** Returns SHA-256 from {@code message} to {@code digest}. */
    public static Circuit sha256(int messageBytes) {
        return digest(BlockHash.SHA_256, messageBytes);
    }

    public static Circuit sha1(int messageBytes) {
        return digest(BlockHash.SHA_1, messageBytes);
    }

    public static Circuit md5(int messageBytes) {
        return digest(BlockHash.MD5, messageBytes);
    }

    /** Returns one compression of SHA-256, without padding, from {@code state} and {@code block} to {@code next}. */
    public static Circuit sha256Compression() {
        return BlockHash.SHA_256.compression();
    }

    /** Returns HMAC from {@code key1}, {@code key2} and {@code message} to {@code tag}, under the XOR of the 32-byte keys. */
    public static Circuit hmacSha256Split(int messageBytes) {
        CircuitBuilder builder = new CircuitBuilder();
        ByteString key = builder.bytes("key1", HMAC_KEY).xor(builder.bytes("key2", HMAC_KEY));
        return builder.output("tag", BlockHash.SHA_256.hmac(builder, key, builder.bytes("message", messageBytes)))
                .build();
    }

    /** Returns a circuit from {@code a} and {@code b} to their {@code sum}, which wraps around. */
    public static Circuit adder(int bits) {
        CircuitBuilder builder = new CircuitBuilder();
        return builder.output("sum", builder.unsigned("a", bits).add(builder.unsigned("b", bits)))
                .build();
    }

    /** Returns a circuit from {@code a} and {@code b} to {@code greater}, which is 1 if a is the greater. */
    public static Circuit compare(int bits) {
        CircuitBuilder builder = new CircuitBuilder();
        return builder.output("greater", builder.unsigned("a", bits).greaterThan(builder.unsigned("b", bits)))
                .build();
    }

    /** Returns a circuit from {@code a} and {@code b} to their Hamming {@code distance}. */
    public static Circuit hammingDistance(int bits) {
        CircuitBuilder builder = new CircuitBuilder();
        return builder.output(
                        "distance",
                        builder.unsigned("a", bits)
                                .xor(builder.unsigned("b", bits))
                                .bitCount())
                .build();
    }

    /** Returns a circuit from the strings {@code a} and {@code b} to their edit {@code distance}. Symbols of 8 bits are bytes. */
    public static Circuit editDistance(int symbols, int symbolBits) {
        return EditDistance.circuit(symbols, symbolBits);
    }

    /** Returns a circuit from {@code base}, {@code exponent} and {@code modulus} to {@code result}. A modulus of 0 stands for 2^bits. */
    public static Circuit modularExponentiation(int bits) {
        return ModularExponentiation.circuit(bits);
    }

    /**
     * Returns a circuit from {@code bid0}, {@code bid1}, … to the first highest bidder, {@code winner}, and the next bid,
     * {@code price}.
     */
    public static Circuit secondPriceAuction(int bidders, int bits) {
        CircuitBuilder builder = new CircuitBuilder();
        UInt highest = builder.unsigned("bid0", bits);
        UInt price = highest.constant(0);
        UInt winner = builder.zeros(Math.max(1, BigInteger.valueOf(bidders - 1L).bitLength()))
                .asUnsigned();
        for (int bidder = 1; bidder < bidders; bidder++) {
            UInt bid = builder.unsigned("bid" + bidder, bits);
            winner = highest.lessThan(bid).select(winner.constant(bidder), winner);
            price = price.max(highest.min(bid));
            highest = highest.max(bid);
        }
        return builder.output("winner", winner).output("price", price).build();
    }

    private static Circuit aes(int keyBytes, boolean split) {
        CircuitBuilder builder = new CircuitBuilder();
        ByteString key = split
                ? builder.bytes("key1", keyBytes).xor(builder.bytes("key2", keyBytes))
                : builder.bytes("key", keyBytes);
        ByteString block = builder.bytes("block", AES_BLOCK);
        return builder.output("ciphertext", Aes.encrypt(Aes.expand(key), block)).build();
    }

    private static Circuit digest(BlockHash hash, int messageBytes) {
        CircuitBuilder builder = new CircuitBuilder();
        return builder.output("digest", hash.digest(builder, builder.bytes("message", messageBytes)))
                .build();
    }
}
