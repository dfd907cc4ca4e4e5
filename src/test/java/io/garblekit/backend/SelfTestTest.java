package io.garblekit.backend;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.kernel.Kernel;
import io.garblekit.kernel.ShareKernel;
import io.garblekit.kernel.portable.PortableKernel;
import io.garblekit.memory.Buffer;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.KernelSpy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelfTestTest {
    @Test
    void theNativeKernelPassesAndIsChosen() {
        Fixtures.assumeNative();
        assertThat(Backend.AUTO.kernel().name()).startsWith("native-");
        assertThat(Backend.PORTABLE.kernel().name()).isEqualTo("portable");
    }

    @ParameterizedTest
    @CsvSource({
        "aesCtr, 4, AES-CTR",
        "select, 3, selection from a pair",
        "copyBlocks, 2, copying blocks",
        "runPlain, 1, gates in the clear",
        "sha256, 4, SHA-256",
        "hashRows, 4, the OT hash",
        "transpose, 2, transposition",
        "gf128Sums, 2, GF(2^128) sums",
        "xor, 0, XOR",
        "xorWhere, 0, selection",
        "sumLeaves, 5, sums of leaves",
        "lowestBits, 1, lowest bits",
        "leakyAnd, 6, leaky triples",
        "garble, 5, garble",
        "evaluate, 2, evaluate"
    })
    void aFaultInAnyOperationIsNamed(String operation, int output, String name) {
        Kernel faulty = KernelSpy.of(PortableKernel.create(), (method, arguments) -> {
            if (KernelSpy.nameOf(method, arguments).equals(operation) && !(arguments[0] instanceof ShareKernel.Gates)) {
                ((Buffer) arguments[output]).wipe();
            }
        });
        assertThat(SelfTest.firstFault(faulty)).contains(name);
    }
}
