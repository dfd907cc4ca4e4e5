package io.garblekit.kernel;

/**
 * One back end's loops, with a small interface for each family. A call does thousands of items. All back ends agree byte for
 * byte and are thread-safe. The buffers' sizes give the number of items, and sizes that do not fit each other throw
 * {@link IllegalArgumentException}. Outputs must not overlap inputs. Packed bits are as in {@link io.garblekit.memory.Bits}.
 */
public record Kernel(
        String name,
        boolean isNative,
        GateKernel gates,
        CipherKernel ciphers,
        LinearKernel linear,
        LegoKernel lego,
        ShareKernel shares) {}
