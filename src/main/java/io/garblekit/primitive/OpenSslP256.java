package io.garblekit.primitive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.annotation.Internal;
import io.garblekit.kernel.jni.NativeLibrary;
import io.garblekit.kernel.jni.OpenSslNatives;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Predicate;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.hash2curve.MessageExpansion;
import org.bouncycastle.crypto.hash2curve.impl.XmdMessageExpansion;
import org.bouncycastle.util.BigIntegers;

/** The group of {@link P256}, byte for byte, from the system's OpenSSL. An element is its encoding. Use it on one thread at a time. */
@Internal
public final class OpenSslP256 implements Group<byte[]> {
    private static final int SECURITY_BITS = 128;
    private static final BigInteger ORDER =
            new BigInteger("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551", 16);

    private final MessageExpansion expansion = new XmdMessageExpansion(new SHA256Digest(), SECURITY_BITS);
    private final byte[] hashingTag;
    private final byte[] generator;

    /** It may be made only where there is no {@link #obstacle}. */
    public OpenSslP256() {
        this(P256.HASHING_TAG);
    }

    OpenSslP256(String hashingTag) {
        this.hashingTag = hashingTag.getBytes(UTF_8);
        this.generator = withScalar(BigInteger.ONE, OpenSslNatives::multiplyGenerator);
    }

    /** Returns why it cannot be used here; empty if it has loaded and passed its self-test. */
    public static Optional<String> obstacle() {
        return Probe.OBSTACLE;
    }

    @Override
    public byte[] generator() {
        return generator.clone();
    }

    @Override
    public BigInteger randomScalar(SecureRandom random) {
        return BigIntegers.createRandomInRange(BigInteger.ONE, ORDER.subtract(BigInteger.ONE), random);
    }

    @Override
    public byte[] multiply(byte[] element, BigInteger scalar) {
        return withScalar(scalar, (secret, product) -> OpenSslNatives.multiply(element, secret, product));
    }

    @Override
    public byte[] multiplyFixed(byte[] element, BigInteger scalar) {
        return Arrays.equals(element, generator)
                ? withScalar(scalar, OpenSslNatives::multiplyGenerator)
                : multiply(element, scalar);
    }

    @Override
    public byte[] add(byte[] a, byte[] b) {
        return point(sum -> OpenSslNatives.add(a, b, false, sum));
    }

    @Override
    public byte[] subtract(byte[] a, byte[] b) {
        return point(difference -> OpenSslNatives.add(a, b, true, difference));
    }

    @Override
    public byte[] hashToGroup(byte[] message) {
        byte[] uniform = expansion.expandMessage(message, hashingTag, OpenSslNatives.UNIFORM_BYTES);
        return point(mapped -> OpenSslNatives.mapToCurve(uniform, mapped));
    }

    @Override
    public boolean isIdentity(byte[] element) {
        return element[0] == 0;
    }

    @Override
    public int encodedBytes() {
        return P256.ENCODED_BYTES;
    }

    @Override
    public byte[] encode(byte[] element) {
        return element.clone();
    }

    @Override
    public Optional<byte[]> decode(byte[] encoding) {
        return P256.isUncompressed(encoding) && OpenSslNatives.isOnCurve(encoding)
                ? Optional.of(encoding.clone())
                : Optional.empty();
    }

    private interface Multiplication {
        boolean run(byte[] scalar, byte[] product);
    }

    private static byte[] withScalar(BigInteger scalar, Multiplication multiplication) {
        byte[] secret = BigIntegers.asUnsignedByteArray(OpenSslNatives.SCALAR_BYTES, scalar);
        try {
            return point(product -> multiplication.run(secret, product));
        } finally {
            Arrays.fill(secret, (byte) 0);
        }
    }

    private static byte[] point(Predicate<byte[]> filling) {
        byte[] point = new byte[P256.ENCODED_BYTES];
        if (!filling.test(point)) {
            throw new IllegalStateException("OpenSSL failed at a step on the curve");
        }
        return point;
    }

    private static final class Probe {
        static final Optional<String> OBSTACLE =
                NativeLibrary.OPENSSL.obstacle().or(Probe::selfTest);

        /** Checks the first vector of RFC 9380, appendix J.1.1, and both multiplications against an addition. */
        private static Optional<String> selfTest() {
            try {
                OpenSslP256 group = new OpenSslP256("QUUX-V01-CS02-with-P256_XMD:SHA-256_SSWU_RO_");
                byte[] twice = group.add(group.generator, group.generator);
                boolean passed = HexFormat.of()
                                .formatHex(group.hashToGroup(new byte[0]))
                                .startsWith("042c15230b26dbc6fc9a37051158c95b79656e17a1a920b11394ca91c44247d3e4")
                        && Arrays.equals(twice, group.multiply(group.generator, BigInteger.TWO))
                        && Arrays.equals(twice, group.multiplyFixed(group.generator, BigInteger.TWO));
                return passed ? Optional.empty() : Optional.of("it failed its self-test");
            } catch (IllegalStateException e) {
                return Optional.of(String.valueOf(e.getMessage()));
            }
        }
    }
}
