package io.garblekit.primitive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.garblekit.backend.Backend;
import io.garblekit.kernel.jni.OpenSslNatives;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import java.math.BigInteger;
import java.util.List;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Bouncy Castle is the reference. */
class OpenSslP256Test {
    private final Coins coins = new Coins(1);
    private final P256 reference = new P256();
    private OpenSslP256 group;

    @BeforeEach
    void load() {
        Fixtures.assumeNative();
        assumeTrue(!OpenSslP256.obstacle().orElse("").contains("built without"), "built without OpenSSL");
        assertThat(OpenSslP256.obstacle()).isEmpty();
        group = new OpenSslP256();
    }

    @Test
    void itServesTheNativeBackEndOnly() {
        assertThat(Toolkit.create(Backend.NATIVE).curve()).isInstanceOf(OpenSslP256.class);
        assertThat(Toolkit.create(Backend.PORTABLE).curve()).isInstanceOf(P256.class);
    }

    @Test
    void everyOperationAgrees() {
        for (int round = 0; round < 100; round++) {
            byte[] message = coins.buffer(round).toArray();
            // Short scalars too, whose bytes start with zeros.
            BigInteger scalar = group.randomScalar(coins).shiftRight(2 * round).setBit(0);
            ECPoint hashed = reference.hashToGroup(message);
            ECPoint multiple = reference.multiplyFixed(reference.generator(), scalar);
            byte[] a = group.hashToGroup(message);
            byte[] b = group.multiplyFixed(group.generator(), scalar);
            assertSame(a, hashed);
            assertSame(b, multiple);
            assertSame(group.multiply(a, scalar), reference.multiply(hashed, scalar));
            assertSame(group.multiplyFixed(a, scalar), reference.multiply(hashed, scalar));
            assertSame(group.add(a, b), hashed.add(multiple));
            assertSame(group.add(a, a), hashed.twice());
            assertSame(group.subtract(a, b), hashed.subtract(multiple));
        }
    }

    @Test
    void theIdentityIsAnElementWithoutAnEncoding() {
        byte[] identity = group.subtract(group.generator(), group.generator());
        assertThat(group.isIdentity(identity)).isTrue();
        assertThat(group.isIdentity(group.generator())).isFalse();
        assertThat(group.add(identity, group.generator())).isEqualTo(group.generator());
        assertThat(group.decode(identity)).isEmpty();
    }

    @Test
    void onlyTheOneEncodingOfAPointIsDecoded() {
        byte[] valid = group.generator();
        byte[] hybrid = valid.clone();
        hybrid[0] = (byte) (6 + (valid[64] & 1));
        byte[] offTheCurve = valid.clone();
        offTheCurve[64] ^= 1;
        // There is a point whose x is 0, and p stands for 0 too.
        byte[] compressed = new byte[33];
        compressed[0] = 2;
        ECPoint onTheAxis = reference.generator().getCurve().decodePoint(compressed);
        byte[] unreduced = reference.encode(onTheAxis);
        BigIntegers.asUnsignedByteArray(onTheAxis.getCurve().getField().getCharacteristic(), unreduced, 1, 32);

        assertThat(List.of(valid, reference.encode(onTheAxis)))
                .allMatch(bytes -> group.decode(bytes).isPresent());
        assertThat(List.of(hybrid, offTheCurve, unreduced, compressed, new byte[0]))
                .allMatch(bytes -> group.decode(bytes).isEmpty());
        assertThatThrownBy(() -> group.multiply(offTheCurve, BigInteger.TEN)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void zeroIsMappedAsTheRfcSays() {
        // Both halves give x = B / (Z·A), with an even y.
        var curve = reference.generator().getCurve();
        BigInteger x = curve.getB()
                .divide(curve.fromBigInteger(BigInteger.valueOf(30)))
                .toBigInteger();
        byte[] compressed = BigIntegers.asUnsignedByteArray(33, x);
        compressed[0] = 2;
        byte[] mapped = new byte[65];
        assertThat(OpenSslNatives.mapToCurve(new byte[OpenSslNatives.UNIFORM_BYTES], mapped))
                .isTrue();
        assertSame(mapped, curve.decodePoint(compressed).twice());
    }

    @Test
    void arraysOfOtherSizesAreRefused() {
        byte[] point = group.generator();
        for (byte[] wrong : new byte[][] {null, new byte[0], new byte[64], new byte[66]}) {
            assertThat(List.of(
                            OpenSslNatives.isOnCurve(wrong),
                            OpenSslNatives.multiplyGenerator(wrong, new byte[65]),
                            OpenSslNatives.multiplyGenerator(new byte[32], wrong),
                            OpenSslNatives.multiply(wrong, new byte[32], new byte[65]),
                            OpenSslNatives.multiply(point, wrong, new byte[65]),
                            OpenSslNatives.add(wrong, point, false, new byte[65]),
                            OpenSslNatives.add(point, wrong, true, new byte[65]),
                            OpenSslNatives.mapToCurve(wrong, new byte[65])))
                    .containsOnly(false);
        }
    }

    private void assertSame(byte[] element, ECPoint expected) {
        assertThat(group.encode(element)).isEqualTo(reference.encode(expected));
    }
}
