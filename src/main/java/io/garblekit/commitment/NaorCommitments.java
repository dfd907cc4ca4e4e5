package io.garblekit.commitment;

import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import java.math.BigInteger;

/**
 * The variant of Naor's commitment (1991) in section 2.3 of Mohassel, Rosulek and Zhang (2015), for values of one block:
 * G(salt) + crs·value in GF(2^512), with AES under the salt as G. It needs no random oracle. It hides under any common string, and
 * binds under a random one, so the receiver picks that. Committers that share their salts must compare their strings:
 * two commitments under different ones reveal the value.
 */
public final class NaorCommitments implements CommitmentScheme {
    public static final int COMMON_STRING_BYTES = 4 * Buffer.BLOCK;

    private static final int VALUE_BITS = Byte.SIZE * Buffer.BLOCK;
    private static final int FIELD_BITS = Byte.SIZE * COMMON_STRING_BYTES;

    /** The field's modulus is x^512 + x^8 + x^5 + x^2 + 1. */
    static final BigInteger MODULUS = BigInteger.valueOf(0x125).setBit(FIELD_BITS);

    private final Toolkit toolkit;

    /** Multiplication by the common string, as a matrix with a row for each bit of the product. */
    private final Buffer product = Buffer.allocate(FIELD_BITS * Buffer.BLOCK);

    /** Bit i of the string, and of a value, is the coefficient of x^i. */
    public NaorCommitments(Toolkit toolkit, Buffer commonString) {
        if (commonString.size() != COMMON_STRING_BYTES) {
            throw new IllegalArgumentException("the common string has " + COMMON_STRING_BYTES + " bytes");
        }
        this.toolkit = toolkit;
        BigInteger multiple = BigInteger.ZERO;
        for (int at = COMMON_STRING_BYTES - 1; at >= 0; at--) {
            multiple = multiple.shiftLeft(Byte.SIZE).or(BigInteger.valueOf(commonString.getByte(at) & 0xff));
        }
        Buffer multiples = Buffer.allocate(VALUE_BITS * COMMON_STRING_BYTES);
        for (int power = 0; power < VALUE_BITS; power++) {
            BigInteger row = multiple;
            Bits.of(FIELD_BITS, bit -> row.testBit(bit) ? 1 : 0).writeTo(multiples.item(power, COMMON_STRING_BYTES));
            multiple = row.testBit(FIELD_BITS - 1) ? row.shiftLeft(1).xor(MODULUS) : row.shiftLeft(1);
        }
        toolkit.kernel().linear().transpose(multiples, VALUE_BITS, product);
    }

    @Override
    public int commitmentBytes() {
        return COMMON_STRING_BYTES;
    }

    @Override
    public int saltBytes() {
        return Buffer.BLOCK;
    }

    @Override
    public void commit(Domain domain, Buffer values, Buffer salts, Buffer commitments) {
        int count = commitments.size() / COMMON_STRING_BYTES;
        if (values.size() != count * Buffer.BLOCK || salts.size() != values.size()) {
            throw new IllegalArgumentException("each commitment takes one block of value and one of salt");
        }
        try (Arena arena = toolkit.arena()) {
            commitments.copyFrom(timesCommonString(values, count, arena).slice(0, commitments.size()));
            toolkit.xor(commitments, expand(domain, salts, arena));
        }
    }

    @Override
    public boolean verify(Domain domain, Buffer values, Buffer salts, Buffer commitments) {
        try (Arena arena = toolkit.arena()) {
            Buffer expected = arena.take(commitments.size());
            commit(domain, values, salts, expected);
            return expected.contentEquals(commitments);
        }
    }

    /** Computes G. Each position has public blocks of its own to encrypt, so that a guess at a salt tests one position only. */
    private Buffer expand(Domain domain, Buffer salts, Arena arena) {
        int planes = COMMON_STRING_BYTES / Buffer.BLOCK;
        Buffer blocks = toolkit.prg(domain, arena.copyOf(domain.tag()), arena).take(0, planes * salts.size(), arena);
        toolkit.kernel().lego().hashUnderKeys(salts, blocks);
        Buffer streams = arena.take(blocks.size());
        for (int plane = 0; plane < planes; plane++) {
            streams.putColumn(plane, planes, blocks.part(plane, planes));
        }
        return streams;
    }

    /** The product is bit-sliced, so that only the public matrix picks addresses. */
    private Buffer timesCommonString(Buffer values, int count, Arena arena) {
        Kernel kernel = toolkit.kernel();
        int padded = Math.max(1, (count + VALUE_BITS - 1) / VALUE_BITS) * VALUE_BITS;
        Buffer rows = arena.blocks(padded);
        rows.put(0, values, 0, values.size());
        Buffer sliced = arena.blocks(padded);
        kernel.linear().transpose(rows, padded, sliced);
        Buffer slicedProducts = arena.take(padded, COMMON_STRING_BYTES);
        kernel.linear().multiplyRows(product, sliced, VALUE_BITS, slicedProducts);
        Buffer products = arena.take(padded, COMMON_STRING_BYTES);
        kernel.linear().transpose(slicedProducts, FIELD_BITS, products);
        return products;
    }
}
