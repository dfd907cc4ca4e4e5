package io.garblekit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowClaimTest {
    @ParameterizedTest
    @ValueSource(strings = {"1 1 1", "-1 1 0 0", "1 9999999999 0 0", "99999999999999999999 1 0 0"})
    void aPeersImpossibleClaimIsAMismatch(String text) {
        assertThatThrownBy(() -> RowClaim.read(text, "bob"))
                .isInstanceOf(Terms.Mismatch.class)
                .hasMessageContaining("bob names impossible rows");
    }
}
