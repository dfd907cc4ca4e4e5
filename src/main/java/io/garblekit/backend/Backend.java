package io.garblekit.backend;

import io.garblekit.annotation.Internal;
import io.garblekit.kernel.Kernel;
import io.garblekit.kernel.jni.InstructionSet;
import io.garblekit.kernel.jni.NativeKernel;
import io.garblekit.kernel.portable.PortableKernel;
import io.garblekit.security.InvalidInputException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** Which kernels to use. Parties with different back ends compute together. */
public enum Backend {
    /** Native where it loads and passes its self-test; otherwise portable, with one warning. */
    AUTO,
    /** The native kernels, or an error if they cannot be used. */
    NATIVE,
    PORTABLE;

    /** What loading found: the native kernel if it can be used, and in words why or why not. */
    public record Diagnosis(Optional<Kernel> nativeKernel, String reason) {
        @Internal
        public Diagnosis {}

        @Internal
        @Override
        public Optional<Kernel> nativeKernel() {
            return nativeKernel;
        }

        public boolean isNative() {
            return nativeKernel.isPresent();
        }
    }

    @Internal
    public Kernel kernel() {
        return switch (this) {
            case AUTO -> Automatic.KERNEL;
            case PORTABLE -> PortableKernel.create();
            case NATIVE ->
                diagnose()
                        .nativeKernel()
                        .orElseThrow(() -> new InvalidInputException("the native back end was asked for, but "
                                + diagnose().reason()));
        };
    }

    public static Diagnosis diagnose() {
        return Probe.DIAGNOSIS;
    }

    private static final class Probe {
        static final Diagnosis DIAGNOSIS = probe();

        private static Diagnosis probe() {
            Optional<String> obstacle = NativeKernel.obstacle();
            if (obstacle.isPresent()) {
                return new Diagnosis(Optional.empty(), obstacle.get());
            }
            Set<InstructionSet> features = NativeKernel.supported();
            Kernel kernel = NativeKernel.create(features);
            String found = features.stream().map(InstructionSet::description).collect(Collectors.joining("; "));
            return SelfTest.firstFault(kernel)
                    .map(fault ->
                            new Diagnosis(Optional.empty(), "the native library failed its self-test of " + fault))
                    .orElse(new Diagnosis(
                            Optional.of(kernel),
                            "the native library passed its self-test; the processor has " + found));
        }
    }

    private static final class Automatic {
        static final Kernel KERNEL = diagnose().nativeKernel().orElseGet(() -> {
            LoggerFactory.getLogger(Backend.class)
                    .warn(
                            "Using the portable kernels, which are much slower and not constant-time: {}",
                            diagnose().reason());
            return PortableKernel.create();
        });
    }
}
