/** The bridge to the C++ kernels. It is not API: get a kernel from {@link io.garblekit.backend.Backend}. */
@Internal
@NullMarked
package io.garblekit.kernel.jni;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
