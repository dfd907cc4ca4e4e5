package io.garblekit.kernel;

/**
 * @param name such as {@code portable} or {@code native-vaes} =>
 */
public record Kernel(
        String name, boolean isNative, GateKernel gates, CipherKernel ciphers, LinearKernel linear, LegoKernel lego) {}
