package io.garblekit.kernel.jni;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeLibraryTest {
    @Test
    void aLibraryForAnotherProcessorIsNoticedBeforeItIsLoaded() {
        String cpuInfo = "model name\t: some\nflags\t\t: pni pclmulqdq sse4_1 aes avx avx2\n";
        assertThat(NativeLibrary.lacking("-maes -msse3 -msse4.1 -mpclmul -mavx2\n", cpuInfo))
                .isEmpty();
        assertThat(NativeLibrary.lacking("-mavx -mavx512f -mbmi2\n", cpuInfo)).containsExactly("avx512f", "bmi2");
    }

    @ParameterizedTest
    @CsvSource({
        "Linux, amd64, linux-x86_64",
        "Linux, aarch64, linux-aarch64",
        "Mac OS X, aarch64, macos-aarch64",
        "Mac OS X, x86_64, macos-x86_64",
        "Windows 11, amd64, windows-x86_64",
        "Windows Server 2022, amd64, windows-x86_64"
    })
    void eachPlatformHasOneFolder(String system, String processor, String folder) {
        assertThat(Platform.nameOf(system, processor)).isEqualTo(folder);
    }
}
