package io.garblekit.testing;

import io.garblekit.kernel.Kernel;
import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Buffer;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.IdentityHashMap;
import java.util.function.UnaryOperator;

/** Buffers are slices of padded memory, where AddressSanitizer would miss an overrun. This gives each argument memory of its own. */
public final class ExactBuffers {
    /** The JVM rounds an allocation up to this. */
    private static final int WORD = 8;

    private ExactBuffers() {}

    public static Kernel whenSanitizing(Kernel kernel) {
        if (!Boolean.getBoolean("sanitize")) {
            return kernel;
        }
        return KernelSpy.intercepting(kernel, (family, method, arguments) -> {
            IdentityHashMap<Buffer, Buffer> copies = new IdentityHashMap<>();
            for (int i = 0; i < arguments.length; i++) {
                UnaryOperator<Buffer> exact = buffer -> copies.computeIfAbsent(buffer, ExactBuffers::copyOf);
                if (arguments[i] instanceof Buffer buffer) {
                    arguments[i] = exact.apply(buffer);
                } else if (arguments[i] instanceof ShareKernel.Gates gates) {
                    arguments[i] = new ShareKernel.Gates(
                            gates.segment(),
                            gates.copies(),
                            exact.apply(gates.slots()),
                            exact.apply(gates.left()),
                            exact.apply(gates.right()),
                            exact.apply(gates.outputs()));
                }
            }
            try {
                return method.invoke(family, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            } finally {
                copies.forEach(Buffer::copyFrom);
            }
        });
    }

    private static Buffer copyOf(Buffer buffer) {
        int start = -buffer.size() & (WORD - 1);
        ByteBuffer memory = ByteBuffer.allocateDirect(start + buffer.size()).order(ByteOrder.LITTLE_ENDIAN);
        try {
            Constructor<Buffer> exact = Buffer.class.getDeclaredConstructor(ByteBuffer.class, int.class, int.class);
            exact.setAccessible(true);
            return exact.newInstance(memory, start, buffer.size()).copyFrom(buffer);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Buffer's constructor has changed", e);
        }
    }
}
