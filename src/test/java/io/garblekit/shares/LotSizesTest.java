package io.garblekit.shares;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.garblekit.protocol.spi.HangUps;
import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LotSizesTest {
    @ParameterizedTest
    @CsvSource({"3, 396325", "4, 4186", "5, 434", "6, 112", "7, 46"})
    void theLeastLotsForFortyBitsAreTheKnownOnes(int bucket, int least) {
        assertThat(LotSizes.leastTriples(bucket, 40)).isEqualTo(least);
    }

    @Test
    void everySizeMeetsItsBoundInExactArithmeticAndHasEnoughTriples() {
        for (int security = 40; security <= 80 + HangUps.MAX_MARGIN; security++) {
            for (long gates = 1; gates < 1L << 40; gates = gates * 3 + 1) {
                LotSizes sizes = LotSizes.forGates(gates, security);
                BigInteger odds = BigInteger.valueOf(sizes.triples())
                        .pow(sizes.bucket() - 1)
                        .multiply(BigInteger.valueOf((1L << sizes.bucket()) - 1));
                assertThat(odds).isGreaterThanOrEqualTo(BigInteger.ONE.shiftLeft(security));
                assertThat(sizes.log2Risk()).isCloseTo(-Math.log(odds.doubleValue()) / Math.log(2), within(1e-6));
                assertThat(gates).isBetween((sizes.lots() - 1) * sizes.triples() + 1, sizes.lots() * sizes.triples());
                assertThat(sizes.leakyPerLot()).isLessThan(2_610_000);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"32, 6, 128, 1", "6400, 4, 6400, 1", "320000, 3, 396416, 1", "6553600, 3, 409600, 16", "0, 3, 396416, 0"
    })
    void aSmallLotIsPaddedOrTakesLargerBuckets(long gates, int bucket, int triples, long lots) {
        assertThat(LotSizes.forGates(gates, 40)).isEqualTo(new LotSizes(bucket, triples, lots));
    }
}
