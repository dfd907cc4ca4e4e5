/** The kernels in plain Java: for any platform, and the reference for the native ones. */
@Internal
@NullMarked
package io.garblekit.kernel.portable;

import io.garblekit.annotation.Internal;
import org.jspecify.annotations.NullMarked;
