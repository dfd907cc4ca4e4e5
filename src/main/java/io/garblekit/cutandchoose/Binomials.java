package io.garblekit.cutandchoose;

/** Binomial coefficients and hypergeometric tails as natural logarithms, which neither overflow nor vanish. */
final class Binomials {
    /** From here on, Stirling's series is exact to a double's precision. */
    private static final int SERIES_FROM = 64;

    private static final double[] SMALL_FACTORIALS = new double[SERIES_FROM];

    static {
        for (int n = 2; n < SERIES_FROM; n++) {
            SMALL_FACTORIALS[n] = SMALL_FACTORIALS[n - 1] + StrictMath.log(n);
        }
    }

    private Binomials() {}

    static double ln(int n, int k) {
        return lnFactorial(n) - lnFactorial(k) - lnFactorial(n - k);
    }

    /** Returns the chance of at least {@code least} marked items among {@code drawn}, out of {@code all} with so many marked. */
    static double lnTail(int all, int marked, int drawn, int least) {
        int unmarked = all - marked;
        int first = Math.max(least, drawn - unmarked);
        double lnFirst = ln(marked, first) + ln(unmarked, drawn - first) - ln(all, drawn);
        double term = 1;
        double sum = 1;
        for (int k = first; k < Math.min(drawn, marked); k++) {
            term *= (double) (marked - k) * (drawn - k) / ((k + 1.0) * (unmarked - drawn + k + 1));
            sum += term;
        }
        // If the sum overflowed, the tail holds nearly everything.
        return Math.min(0, lnFirst + StrictMath.log(sum));
    }

    /** It uses StrictMath, since both parties must reach the same parameters on any platform. */
    private static double lnFactorial(int n) {
        if (n < SERIES_FROM) {
            return SMALL_FACTORIALS[n];
        }
        double x = n;
        double series = (1 - (1 - 2 / (7 * x * x)) / (30 * x * x)) / (12 * x);
        return (x + 0.5) * StrictMath.log(x) - x + 0.5 * StrictMath.log(2 * Math.PI) + series;
    }
}
