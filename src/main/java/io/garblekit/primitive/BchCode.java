package io.garblekit.primitive;

import io.garblekit.annotation.Internal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The shortest shortened, narrow-sense binary BCH code with a given dimension and designed distance, in systematic form. */
@Internal
public final class BchCode {
    private static final int MAX_FIELD_BITS = 20;

    private final int dimension;
    private final BigInteger generator;

    private BchCode(int dimension, BigInteger generator) {
        this.dimension = dimension;
        this.generator = generator;
    }

    public static BchCode of(int dimension, int distance) {
        for (int fieldBits = 2; fieldBits <= MAX_FIELD_BITS; fieldBits++) {
            int length = (1 << fieldBits) - 1;
            BitSet roots = roots(length, distance);
            if (distance <= length && dimension + roots.cardinality() <= length) {
                return new BchCode(dimension, polynomialWithRoots(roots, new SmallField(fieldBits)));
            }
        }
        throw new IllegalArgumentException("no BCH code for " + dimension + " bits at distance " + distance);
    }

    public int parityBits() {
        return generator.bitLength() - 1;
    }

    /** Returns the rows of P in the generator matrix [I | P], as bit masks. */
    public List<BigInteger> parityRows() {
        List<BigInteger> rows = new ArrayList<>();
        // Row i is x^(parityBits + i) modulo the generator polynomial.
        BigInteger row = generator.clearBit(parityBits());
        for (int i = 0; i < dimension; i++) {
            rows.add(row);
            row = row.shiftLeft(1);
            if (row.testBit(parityBits())) {
                row = row.xor(generator);
            }
        }
        return rows;
    }

    /** Returns the exponents 1 to distance − 1, closed under doubling so that the polynomial is binary. */
    private static BitSet roots(int length, int distance) {
        BitSet roots = new BitSet();
        for (int first = 1; first < distance; first++) {
            for (int exponent = first % length; !roots.get(exponent); exponent = 2 * exponent % length) {
                roots.set(exponent);
            }
        }
        return roots;
    }

    private static BigInteger polynomialWithRoots(BitSet roots, SmallField field) {
        int[] coefficients = new int[roots.cardinality() + 1];
        coefficients[0] = 1;
        roots.stream().forEach(root -> {
            for (int i = coefficients.length - 1; i >= 0; i--) {
                int scaled = field.multiply(coefficients[i], field.power(root));
                coefficients[i] = scaled ^ (i == 0 ? 0 : coefficients[i - 1]);
            }
        });
        BigInteger polynomial = BigInteger.ZERO;
        for (int i = 0; i < coefficients.length; i++) {
            polynomial = coefficients[i] == 0 ? polynomial : polynomial.setBit(i);
        }
        return polynomial;
    }
}
