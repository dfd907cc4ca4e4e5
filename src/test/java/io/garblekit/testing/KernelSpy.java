package io.garblekit.testing;

import io.garblekit.backend.Backend;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Buffer;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** A kernel that reports each call after making it. */
public final class KernelSpy {
    private KernelSpy() {}

    public static Kernel of(Kernel kernel, BiConsumer<Method, Object[]> after) {
        return (Kernel) Proxy.newProxyInstance(
                Kernel.class.getClassLoader(), new Class<?>[] {Kernel.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(kernel, arguments);
                    after.accept(method, arguments == null ? new Object[0] : arguments);
                    return result;
                });
    }

    /** The fastest kernel, listing each call with the sizes of its buffers. */
    public static Kernel listingInto(List<String> work) {
        return of(
                Backend.AUTO.kernel(),
                (method, arguments) -> work.add(method.getName()
                        + Arrays.stream(arguments)
                                .filter(Buffer.class::isInstance)
                                .toList()));
    }
}
