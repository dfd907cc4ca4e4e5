package io.garblekit.primitive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.testing.Coins;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.math.ec.ECPoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrimitivesTest {
    private final Coins coins = new Coins(1);
    private final Toolkit toolkit = coins.toolkit();

    @Test
    void domainsAndBoundariesSeparateHashes() {
        Domain root = Domain.of("test");
        byte[] ab = {1, 2};
        Hash hash = toolkit.hash();
        assertThat(Stream.of(
                                hash.digest(root, ab),
                                hash.digest(root, new byte[] {1}, new byte[] {2}),
                                hash.digest(root.child("a"), ab),
                                hash.digest(root.child("a", 0), ab),
                                hash.digest(root.child("a", 1), ab),
                                hash.digest(root, "a".getBytes(UTF_8), ab),
                                root.child("a", ab).tag())
                        .map(HexFormat.of()::formatHex))
                .doesNotHaveDuplicates();
    }

    @Test
    void thePrgHasRandomAccessAndIndependentStreams() {
        try (Arena arena = toolkit.arena()) {
            Buffer seed = coins.buffer(16);
            Prg prg = toolkit.prg(Domain.of("test"), seed, arena);
            Buffer whole = prg.take(0, 100, arena);
            Buffer tail = arena.take(52);
            prg.xorInto(0, 48, tail);
            assertThat(tail.toArray()).isEqualTo(whole.slice(48, 52).toArray());
            assertThat(whole.toArray())
                    .isNotEqualTo(prg.take(1, 100, arena).toArray())
                    .isNotEqualTo(toolkit.prg(Domain.of("other"), seed, arena)
                            .take(0, 100, arena)
                            .toArray());
        }
    }

    @Test
    void thePrfIsTheJdksHmac() throws GeneralSecurityException {
        byte[] key = coins.bytes(32);
        Mac jdk = Mac.getInstance("HmacSHA256");
        jdk.init(new SecretKeySpec(key, "HmacSHA256"));
        Prf prf = new HmacPrf(key);
        for (byte[] input : List.of(coins.bytes(0), coins.bytes(100))) {
            assertThat(prf.apply(input)).isEqualTo(jdk.doFinal(input));
        }
    }

    /** RFC 9380, appendix J.1.1. */
    @Test
    void hashingToTheCurveGivesTheKnownAnswer() {
        P256 group = new P256("QUUX-V01-CS02-with-P256_XMD:SHA-256_SSWU_RO_");
        assertThat(HexFormat.of().formatHex(group.encode(group.hashToGroup(new byte[0]))))
                .startsWith("042c15230b26dbc6fc9a37051158c95b79656e17a1a920b11394ca91c44247d3e4");
    }

    @Test
    void theGroupAgreesOnDiffieHellmanAndRefusesOtherEncodings() {
        P256 group = new P256();
        BigInteger a = group.randomScalar(coins);
        BigInteger b = group.randomScalar(coins);
        ECPoint publicA = group.multiplyFixed(group.generator(), a);
        assertThat(group.multiplyFixed(publicA, b)).isEqualTo(group.multiply(group.multiply(group.generator(), b), a));

        byte[] encoding = group.encode(publicA);
        assertThat(group.decode(encoding)).contains(publicA);
        byte[] hybrid = encoding.clone();
        hybrid[0] = (byte) (6 + (encoding[64] & 1));
        encoding[64] ^= 1;
        assertThat(List.of(encoding, hybrid, new byte[65], new byte[1], publicA.getEncoded(true)))
                .allMatch(bytes -> group.decode(bytes).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({"128, 41, 299", "128, 81, 428", "512, 41, 707", "512, 81, 887", "4096, 41, 4356", "4096, 81, 4616"})
    void bchCodesHaveTheKnownLengths(int dimension, int distance, int length) {
        assertThat(dimension + BchCode.of(dimension, distance).parityBits()).isEqualTo(length);
    }
}
