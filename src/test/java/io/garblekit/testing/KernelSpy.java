package io.garblekit.testing;

import io.garblekit.kernel.CipherKernel;
import io.garblekit.kernel.GateKernel;
import io.garblekit.kernel.Kernel;
import io.garblekit.kernel.LegoKernel;
import io.garblekit.kernel.LinearKernel;
import io.garblekit.kernel.ShareKernel;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Locale;
import java.util.function.BiConsumer;

/** Wraps every family of a kernel's loops. */
public final class KernelSpy {
    /** Makes a call on the real family. */
    public interface Interceptor {
        Object call(Object family, Method method, Object[] arguments) throws Throwable;
    }

    private KernelSpy() {}

    /** Returns a kernel that reports each call after making it. */
    public static Kernel of(Kernel kernel, BiConsumer<Method, Object[]> after) {
        return intercepting(kernel, (family, method, arguments) -> {
            Object result = method.invoke(family, arguments);
            after.accept(method, arguments);
            return result;
        });
    }

    public static Kernel intercepting(Kernel kernel, Interceptor interceptor) {
        return new Kernel(
                kernel.name(),
                kernel.isNative(),
                wrap(GateKernel.class, kernel.gates(), interceptor),
                wrap(CipherKernel.class, kernel.ciphers(), interceptor),
                wrap(LinearKernel.class, kernel.linear(), interceptor),
                wrap(LegoKernel.class, kernel.lego(), interceptor),
                wrap(ShareKernel.class, kernel.shares(), interceptor));
    }

    /** Names a call. A run of gates is named after its mode, such as "garble". */
    public static String nameOf(Method method, Object[] arguments) {
        return arguments.length > 0 && arguments[0] instanceof GateKernel.Mode mode
                ? mode.name().toLowerCase(Locale.ROOT)
                : method.getName();
    }

    private static <T> T wrap(Class<T> type, T family, Interceptor interceptor) {
        InvocationHandler handler = (proxy, method, arguments) ->
                interceptor.call(family, method, arguments == null ? new Object[0] : arguments);
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
