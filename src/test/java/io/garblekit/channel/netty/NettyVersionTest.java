package io.garblekit.channel.netty;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NettyVersionTest {
    @ParameterizedTest
    @ValueSource(strings = {"4.1.118.Final", "4.1.127.Final", "4.2.0.Final", "4.2.21.Final-redhat-1", "unknown"})
    void bothLinesAreTaken(String version) {
        assertThatCode(() -> NettyVersion.requireSupported(version)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.1.117.Final", "4.1.99.Final", "4.0.156.Final"})
    void anOlderOneIsNamedWithTheOldestThatWorks(String version) {
        assertThatThrownBy(() -> NettyVersion.requireSupported(version))
                .hasMessageContainingAll("needs Netty 4.1.118", version);
    }
}
