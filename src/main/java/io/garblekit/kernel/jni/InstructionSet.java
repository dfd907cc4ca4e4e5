package io.garblekit.kernel.jni;

/** The processor features that the native kernels can use. The same numbers stand in cpu.h. */
public enum InstructionSet {
    AESNI(1, "AES-NI, PCLMULQDQ and SSE4.1"),
    VAES(2, "VAES with AVX2"),
    VAES512(4, "VAES with AVX-512"),
    SHA_NI(8, "SHA-NI");

    final int flag;
    private final String description;

    InstructionSet(int flag, String description) {
        this.flag = flag;
        this.description = description;
    }

    public String description() {
        return description;
    }
}
