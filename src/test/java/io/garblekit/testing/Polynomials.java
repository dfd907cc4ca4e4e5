package io.garblekit.testing;

import java.math.BigInteger;

/** Schoolbook arithmetic in binary fields, as a reference. */
public final class Polynomials {
    public static final BigInteger GF_64 = BigInteger.valueOf(0x1b).setBit(64);
    public static final BigInteger GF_128 = BigInteger.valueOf(0x87).setBit(128);

    private Polynomials() {}

    public static BigInteger multiply(BigInteger a, BigInteger b, BigInteger modulus) {
        BigInteger product = BigInteger.ZERO;
        for (int bit = b.bitLength() - 1; bit >= 0; bit--) {
            product = product.shiftLeft(1);
            product = product.bitLength() == modulus.bitLength() ? product.xor(modulus) : product;
            product = b.testBit(bit) ? product.xor(a) : product;
        }
        return product;
    }
}
