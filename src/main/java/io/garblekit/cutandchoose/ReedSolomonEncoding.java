package io.garblekit.cutandchoose;

import io.garblekit.memory.Bits;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.SmallField;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The matrix of Figure 5 of shelat and Shen (2013): each row is a random polynomial's values at N points of GF(2^t).
 *
 * <p>The paper leaves a chance of 2^-k that the rows are dependent. Here they are reduced to [I | P], which keeps the set of
 * their sums, and a dependent row is drawn again. So the distance is certain, and both parties can use one fixed matrix.
 */
public final class ReedSolomonEncoding extends SystematicEncoding {
    /** The paper's t, K and N. */
    record Sizes(int fieldBits, int coefficients, int points) {
        static Sizes of(int inputBits, int distance) {
            int entropy = lg(inputBits) + inputBits + distance;
            int t = lg(4 * Math.max(inputBits, distance));
            while ((1 << (t - 1)) > distance + (double) entropy / (t - 1)) {
                t--;
            }
            int coefficients = (entropy + t - 1) / t;
            return new Sizes(t, coefficients, coefficients + distance - 1);
        }

        int width() {
            return points * fieldBits;
        }

        private static int lg(int number) {
            return Integer.SIZE - Integer.numberOfLeadingZeros(number - 1);
        }
    }

    public ReedSolomonEncoding(int inputBits, int distance) {
        super(inputBits, bits -> parity(bits, Sizes.of(bits, distance)));
    }

    /** Gauss–Jordan elimination, a row at a time. The pivots' columns become I. */
    private static Parity parity(int rowCount, Sizes sizes) {
        SmallField field = new SmallField(sizes.fieldBits());
        List<BitSet> rows = new ArrayList<>();
        int[] pivots = new int[rowCount];
        for (int draw = 0; rows.size() < rowCount; draw++) {
            BitSet row = codeword(field, sizes, Domain.of("Reed-Solomon row").child("draw", draw));
            for (int i = 0; i < rows.size(); i++) {
                if (row.get(pivots[i])) {
                    row.xor(rows.get(i));
                }
            }
            int pivot = row.nextSetBit(0);
            if (pivot >= 0) {
                rows.stream().filter(earlier -> earlier.get(pivot)).forEach(earlier -> earlier.xor(row));
                pivots[rows.size()] = pivot;
                rows.add(row);
            }
        }
        BitSet taken = new BitSet();
        Arrays.stream(pivots).forEach(taken::set);
        int[] others = IntStream.range(0, sizes.width())
                .filter(column -> !taken.get(column))
                .toArray();
        return new Parity(rows.stream().map(row -> columnsOf(row, others)).toList(), others.length);
    }

    private static BitSet codeword(SmallField field, Sizes sizes, Domain coins) {
        int t = sizes.fieldBits();
        int[] values = new int[sizes.points()];
        ByteBuffer digest = ByteBuffer.allocate(0);
        for (int i = 0; i < sizes.coefficients(); i++) {
            if (!digest.hasRemaining()) {
                digest = ByteBuffer.wrap(coins.child("coefficients", i).tag());
            }
            int coefficient = digest.getChar() & ((1 << t) - 1);
            for (int point = 0; point < values.length; point++) {
                values[point] = field.multiply(values[point], point) ^ coefficient;
            }
        }
        BitSet row = new BitSet(sizes.width());
        for (int column = 0; column < sizes.width(); column++) {
            row.set(column, ((values[column / t] >>> (column % t)) & 1) == 1);
        }
        return row;
    }

    private static BigInteger columnsOf(BitSet row, int[] columns) {
        byte[] bigEndian = new byte[Bits.bytesFor(columns.length)];
        for (int i = 0; i < columns.length; i++) {
            bigEndian[bigEndian.length - 1 - i / 8] |= (byte) (row.get(columns[i]) ? 1 << (i % 8) : 0);
        }
        return new BigInteger(1, bigEndian);
    }
}
