/** The bridge to the C++ kernels. Not API: get a kernel from {@link io.garblekit.backend.Backend}. */
@NullMarked
package io.garblekit.kernel.jni;

import org.jspecify.annotations.NullMarked;
