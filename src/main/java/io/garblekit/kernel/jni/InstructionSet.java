package io.garblekit.kernel.jni;

/** The processor features that the native kernels can use. The same numbers stand in cpu.h. */
public enum InstructionSet {
    AES(1, Platform.IS_ARM ? "AES and PMULL" : "AES-NI, PCLMULQDQ and SSE4.1"),
    VAES(2, "VAES with AVX2"),
    VAES512(4, "VAES with AVX-512"),
    SHA(8, Platform.IS_ARM ? "SHA-2" : "SHA-NI");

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
