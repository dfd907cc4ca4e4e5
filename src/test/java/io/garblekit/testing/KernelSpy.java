package io.garblekit.testing;

import io.garblekit.kernel.Kernel;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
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
}
