/** The bridge to the C++ kernels. Not API: get a kernel from {@link io.garblekit.backend.Backend}. */
@Internal
@NullMarked
package io.garblekit.kernel.jni;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
