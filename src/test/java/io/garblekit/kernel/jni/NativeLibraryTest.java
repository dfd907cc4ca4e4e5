package io.garblekit.kernel.jni;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NativeLibraryTest {
    @Test
    void aLibraryForAnotherProcessorIsNoticedBeforeItIsLoaded() {
        String cpuInfo = "model name\t: some\nflags\t\t: pni pclmulqdq sse4_1 aes avx avx2\n";
        assertThat(NativeLibrary.lacking("-maes -msse3 -msse4.1 -mpclmul -mavx2\n", cpuInfo))
                .isEmpty();
        assertThat(NativeLibrary.lacking("-mavx -mavx512f -mbmi2\n", cpuInfo)).containsExactly("avx512f", "bmi2");
    }
}
