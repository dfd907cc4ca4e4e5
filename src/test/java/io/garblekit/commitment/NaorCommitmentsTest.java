package io.garblekit.commitment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.backend.Backend;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Polynomials;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NaorCommitmentsTest {
    private static final Domain DOMAIN = Domain.of("test");

    private final Coins coins = new Coins(1);
    private final Toolkit toolkit = coins.toolkit();
    private final Buffer commonString = coins.buffer(NaorCommitments.COMMON_STRING_BYTES);
    private final CommitmentScheme scheme = new NaorCommitments(toolkit, commonString);

    /** Every factor's degree divides 512, and not every one's divides 256. */
    @Test
    void theModulusIsIrreducible() {
        BigInteger power = BigInteger.TWO;
        for (int squarings = 1; squarings <= 512; squarings++) {
            power = times(power, power);
            assertThat(power.equals(BigInteger.TWO)).isEqualTo(squarings == 512);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 128, 131})
    void aCommitmentIsTheSaltsStreamPlusTheProduct(int count) {
        Buffer values = coins.buffer(count * Buffer.BLOCK);
        Buffer salts = coins.buffer(values.size());
        Buffer commitments = commit(values, salts);
        Buffer toZeros = commit(Buffer.allocate(values.size()), salts);
        for (int i = 0; i < count; i++) {
            assertThat(numberOf(commitments.part(i, count)).xor(numberOf(toZeros.part(i, count))))
                    .isEqualTo(times(numberOf(commonString), numberOf(values.part(i, count))));
        }
        assertThat(new NaorCommitments(Toolkit.create(Backend.PORTABLE), commonString)
                        .verify(DOMAIN, values, salts, commitments))
                .isTrue();
    }

    @Test
    void itBindsValueSaltDomainPositionAndCommonString() {
        Buffer values = coins.buffer(2 * Buffer.BLOCK);
        Buffer salts = coins.buffer(values.size());
        Buffer commitments = commit(values, salts);
        assertThat(scheme.verify(DOMAIN, values, salts, commitments)).isTrue();
        assertThat(List.of(
                        scheme.verify(DOMAIN, coins.buffer(values.size()), salts, commitments),
                        scheme.verify(DOMAIN, values, coins.buffer(values.size()), commitments),
                        scheme.verify(DOMAIN.child("other"), values, salts, commitments),
                        scheme.verify(DOMAIN, values.part(1, 2), salts.part(1, 2), commitments.part(1, 2)),
                        new NaorCommitments(toolkit, coins.buffer(commonString.size()))
                                .verify(DOMAIN, values, salts, commitments)))
                .containsOnly(false);
        assertThatThrownBy(() -> commit(coins.buffer(17), salts)).hasMessageContaining("one block");
    }

    private Buffer commit(Buffer values, Buffer salts) {
        Buffer commitments = Buffer.allocate(salts.size() / scheme.saltBytes() * scheme.commitmentBytes());
        scheme.commit(DOMAIN, values, salts, commitments);
        return commitments;
    }

    private static BigInteger numberOf(Buffer littleEndian) {
        BigInteger number = BigInteger.ZERO;
        for (int at = littleEndian.size() - 1; at >= 0; at--) {
            number = number.shiftLeft(8).or(BigInteger.valueOf(littleEndian.getByte(at) & 0xff));
        }
        return number;
    }

    private static BigInteger times(BigInteger a, BigInteger b) {
        return Polynomials.multiply(a, b, NaorCommitments.MODULUS);
    }
}
