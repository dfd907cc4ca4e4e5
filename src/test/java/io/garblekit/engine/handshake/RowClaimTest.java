package io.garblekit.engine.handshake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowClaimTest {
    @ParameterizedTest
    @ValueSource(strings = {"1 1 1", "-1 1 0 0", "1 9999999999 0 0", "99999999999999999999 1 0 0"})
    void aPeersImpossibleClaimIsAMismatch(String text) {
        assertThatThrownBy(() -> RowClaim.read(text, "bob"))
                .isInstanceOf(Terms.Mismatch.class)
                .hasMessageContaining("bob names impossible rows");
    }

    /** Each differs in one field from a claim that is read, so that no other field is why it fails. */
    @ParameterizedTest
    @CsvSource({"0, -1", "1, 9999999999", "2, 0", "3, -1", "4, x", "5, BY_MAGIC", "6, abc"})
    void soIsOneImpossibleField(int field, String value) {
        String[] fields = {"50", "8", "4", "0", "16", "BY_ORDER", "0".repeat(64)};
        assertThat(RowClaim.read(String.join(" ", fields), "bob")).isPresent();

        fields[field] = value;
        aPeersImpossibleClaimIsAMismatch(String.join(" ", fields));
    }
}
